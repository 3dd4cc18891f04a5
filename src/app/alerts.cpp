#include "app/alerts.h"

#include "app/process.h"
#include "base/version.h"
#include "formats/text.h"
#include "inspect/health.h"

namespace headwater::app {
namespace {

constexpr Duration patience = 20s;

Json describe(const Source& source, const Condition& condition) {
  const auto health = name_of(condition.health);
  const auto state =
      condition.detail.starts_with(health) ? condition.detail : fmt::format("{}: {}", health, condition.detail);
  const auto text = source.name + (condition.is_bad() ? " is " + state : " has recovered");
  return {{"event", condition.is_bad() ? "failure" : "recovery"},
          {"source", source.name},
          {"health", health},
          {"detail", condition.detail},
          {"text", printable(text)},
          {"at", format_second(wall_clock())}};
}

// The text begins with a source's name, so no program can take it for an option.
void run_command(Project& project, const Json& alert) {
  Subprocess command{project.configuration().on_failure.command, to_text(alert) + "\n", patience};
  if (command.arguments.front().contains('/')) command.arguments.front() = project.folder() / command.arguments.front();
  command.arguments.push_back(alert.at("text"));
  const auto outcome = command.run(project.interrupt());
  if (outcome.exit_status == 0) return;
  throw Error(ErrorKind::terminal, "{} {}", command.arguments.front(),
              outcome.exit_status ? fmt::format("exited with {}", *outcome.exit_status) : "did not finish");
}

// A webhook's path is its secret, so no message names more than the host.
void call_webhook(const Workspace& workspace, const Url& url, const Json& alert) {
  const Params headers{{"Content-Type", "application/json"}, {"User-Agent", fmt::format("headwater/{}", version())}};
  const HttpReply reply = HttpClient(workspace.files().scratch(), {}, workspace.interrupt)
                              .send({url, headers, patience, megabyte, false, to_text(alert)});
  if (reply.status == 0) throw Error(ErrorKind::transient, "{}", reply.error);
  if (reply.status / 100 != 2) throw Error(ErrorKind::transient, "{} answers HTTP {}", url.origin, reply.status);
}

}  // namespace

void alert_on_change(Project& project, const Source& source) {
  const FailureHook& hook = project.configuration().on_failure;
  if (!hook.is_set() || project.interrupt().raised()) return;
  const Workspace& workspace = project.open();
  try {
    const auto locks = workspace.catalog().locks();
    if (!locks->try_acquire("alert " + source.name, Locks::Mode::exclusive)) return;
    const Condition condition = condition_of(workspace, source);
    const bool was_bad = workspace.catalog().read([&](Connection& db) {
      return db.value<int>("select 1 from open_alerts where source = ?", source.name).has_value();
    });
    if (was_bad ? condition.health != Health::ok : !condition.is_bad()) return;
    const Json alert = describe(source, condition);
    hook.webhook ? call_webhook(workspace, *hook.webhook, alert) : run_command(project, alert);
    workspace.catalog().write([&](Connection& db) {
      db.execute("delete from open_alerts where source = ?", source.name);
      if (!was_bad) db.execute("insert into open_alerts values (?, ?, ?)", source.name, condition.health, wall_clock());
    });
  } catch (const Error& error) {
    workspace.observer.notice(fmt::format("on_failure did not get through for {}: {}", source.name, error.what()));
  }
}

}  // namespace headwater::app
