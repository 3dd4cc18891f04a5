#include "app/collecting.h"
#include "app/fields.h"
#include "app/news_sources.h"
#include "app/records.h"
#include "base/strings.h"
#include "derived/index/article_index.h"
#include "pipeline/run.h"
#include "server/route.h"

namespace headwater::server {
namespace {

using std::string;

std::vector<Json> describe(const Services& services, Project& project, const std::vector<const Source*>& sources) {
  try {
    services.index_keeper.await(project);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): sources can be managed though their counts are behind
  }
  auto counts = project.article_index().counts_by_source();
  std::vector<Json> all;
  for (const Source* source : sources)
    all.emplace_back(app::describe_source(project, *source))["article_count"] = counts[source->name];
  return all;
}

// Under the settings as they are by now.
WebReply show(const Services& services, const string& name, int status = 200) {
  Project project = services.current.borrow();
  return json_reply(describe(services, project, {&project.source(name)}).front(), status);
}

WebReply save(Exchange& call, int status, const std::function<app::SavedSource(Project&)>& change) {
  string name;
  call.services.current.edit([&](Project& project) {
    auto saved = change(project);
    name = saved.name;
    return std::move(saved.configuration);
  });
  call.services.scheduler.follow_now();
  return show(call.services, name, status);
}

WebReply create(Exchange& call) {
  return save(call, 201, [&](Project& project) { return app::create_source(project, call.body()); });
}

WebReply change(Exchange& call) {
  const Source& source = call.source("name");
  const Json fields = call.body();
  // A run under the old name would leave raw that no settings explain.
  const auto suspension =
      fields.value("name", Json(source.name)) != source.name ? call.services.scheduler.suspend(source.name) : nullptr;
  return save(call, 200,
              [&](Project& project) { return app::change_source(project, project.source(source.name), fields); });
}

// Also one that a command has removed, or whose deletion was cut short.
WebReply remove(Exchange& call) {
  const Source* known = call.project.find_source(call.text("name"));
  const Source& source = known != nullptr ? *known : call.source("name");
  app::require_editable(call.project, source);
  const auto suspension = call.services.scheduler.suspend(source.name);
  // Another process may be running it. We wait for that here, where no other change of settings waits behind us.
  std::ignore = SourceHold(call.project.open(), source.name, Locks::Mode::exclusive);
  call.services.current.edit(
      [&](Project& project) { return app::delete_source(project, project.source(source.name)); });
  call.services.scheduler.make_due(source.name);  // for any namesake that comes before its slot is gone
  return {204};
}

RunOptions run_options(const Json& body) {
  app::FieldErrors errors;
  errors.allow_only(body, {"from", "to", "refetch"});
  const DayLimits days{errors.parsed(body, "from", parse_date, "a date"),
                       errors.parsed(body, "to", parse_date, "a date")};
  if (days.from && days.to && *days.from > *days.to) errors.add("from", "is after `to`");
  const bool refetch = errors.flag("refetch", body.value("refetch", Json(false)));
  errors.throw_if_any();
  return {days, {.refetch = refetch}};
}

WebReply collect(Exchange& call) {
  const Source& source = call.source("name");
  const RunOptions options = run_options(call.body());
  const Workspace& workspace = call.project.open();
  if (const auto pause = workspace.pause_of(source)) throw Error(*pause);
  // A wait of a moment is only the spacing between requests, which the run sees to.
  const Instant now = wall_clock();
  if (const auto refusal = workspace.budget_of(source).refusal(now); refusal && refusal->until > now + 2s) {
    const auto reset_at = format_second(refusal->until + 1s);
    WebReply reply =
        json_reply({{"error", refusal->reason}, {"hint", "it resets at " + reset_at}, {"reset_at", reset_at}}, 429);
    reply.headers.emplace_back("Retry-After", std::to_string(((refusal->until - now) / 1s) + 1));
    return reply;
  }
  return json_reply(
      objects_of(app::show_run(call.project, call.services.scheduler.collect(source.name, options))).at(0), 202);
}

WebReply resume(Exchange& call) {
  const string name = call.source("name").name;
  const Report report = app::resume_source(call.project, name);
  call.services.scheduler.make_due(name);
  return call.page_of(report);
}

}  // namespace

std::vector<Route> source_routes() {
  return {
      {"GET",
       "/sources",
       {},
       [](Exchange& call) {
         return call.page_of(describe(call.services, call.project, app::sources_by_age(call.project)));
       }},
      {"POST", "/sources", {}, create},
      {"GET", "/sources/{name}", {}, [](Exchange& call) { return show(call.services, call.source("name").name); }},
      {"PATCH", "/sources/{name}", {}, change},
      {"DELETE", "/sources/{name}", {}, remove},
      {"POST", "/sources/{name}/collect", {}, collect},
      {"POST", "/sources/{name}/resume", {}, resume},
  };
}

}  // namespace headwater::server
