#include "app/collecting.h"

#include <fmt/ranges.h>

#include "app/alerts.h"
#include "app/sources.h"
#include "base/strings.h"
#include "catalog/sources.h"
#include "formats/links.h"
#include "live/live.h"
#include "pipeline/replay.h"

namespace headwater::app {
namespace {

using std::string;

constexpr std::string_view settings_opening =
    R"(# Headwater's settings. ${NAME} reads the environment, then the file .env beside this one.

# contact = "Example Research ops@example.com"    # goes into User-Agent
# database = "postgresql://user@host/db"          # default: SQLite, in the data folder
# storage = "data"                                # or "s3://bucket/prefix"
# redis = "redis://host:6379"                     # default: budgets and counters in the catalog
# on_failure = ["notify-send", "Headwater"]       # or a webhook's URL; fires when a source turns bad, and when it recovers
)";

std::vector<std::string_view> variables_in_use(std::string_view settings) {
  std::vector<std::string_view> names;
  for (const auto line : split(settings, '\n')) {
    if (const auto at = line.find("${"); at < line.find('#'))
      names.push_back(line.substr(at + 2, line.find('}') - at - 2));
  }
  return names;
}

void ignore_private_files(const Path& file) {
  const Bytes before = exists(file) ? read_file(file) : Bytes();
  string text(before.view());
  for (const std::string_view line : {"/data/", ".env"}) {
    if (std::ranges::contains(split(before.view(), '\n'), line, trim)) continue;
    text.append(text.empty() || text.ends_with('\n') ? "" : "\n").append(line).append("\n");
  }
  replace_file(file, text);
}

}  // namespace

Report init(const Path& folder, const std::vector<Provider>& providers, const std::vector<string>& chosen) {
  if (exists(folder / settings_name)) {
    throw Error(ErrorKind::usage, "{} exists already", (folder / settings_name).string())
        .with_hint("edit it, or give -C with another folder");
  }
  string text(settings_opening);
  auto names = chosen;
  if (names.empty()) names.emplace_back(providers.front().name);
  for (const auto& name : names) {
    const Provider& provider = provider_named(providers, name);
    const auto heading = fmt::format("\n[sources.{}]\n", provider.name);
    if (!text.contains(heading)) text.append(heading).append(provider.example);
  }
  create_directories(folder);
  replace_file(folder / settings_name, text);
  ignore_private_files(folder / ".gitignore");
  Report report{{{"written"}}};
  if (const auto needed = variables_in_use(text); !needed.empty())
    report.notes.push_back(fmt::format("first: put NAME=value in .env for {}", fmt::join(needed, ", ")));
  report.notes.emplace_back("next: `headwater run --dry-run` shows what is owed, and `headwater run` collects it");
  for (const auto& path : {folder / settings_name, folder / ".gitignore"}) report.add(path.string());
  return report;
}

std::vector<RunResult> run_jobs(Project& project, const std::vector<Work>& jobs, const RunOptions& options) {
  const Workspace& workspace = project.open_to_write();
  std::vector<RunResult> results;
  std::set<string> stopped;  // sources whose other jobs would only end in the same way
  for (const auto& work : jobs) {
    if (stopped.contains(work.source.name) || (!results.empty() && workspace.interrupt.raised())) continue;
    // A purge first takes the file away, and then waits for this hold.
    std::optional<SourceHold> hold;
    if (!work.source.file.empty()) hold.emplace(workspace, work.source.name);
    if (hold && !exists(project.folder() / work.source.file)) {
      workspace.observer.notice(work.source.name + " has been removed meanwhile, and is left out");
      stopped.insert(work.source.name);
      continue;
    }
    results.append_range(run_job(workspace, work, options));
    const auto& error = results.back().error;
    if (error && (error->kind() == ErrorKind::usage || error->kind() == ErrorKind::paused))
      stopped.insert(work.source.name);
  }
  // What a shard, or a run of chosen days, leaves undone is no news.
  const bool is_partial = options.shard.count > 1 || options.days.from || options.days.to;
  for (const auto of_source : jobs | std::views::chunk_by([](auto& a, auto& b) { return &a.source == &b.source; })) {
    const Source& source = of_source.front().source;
    const auto failed = [&](const RunResult& result) { return result.error && result.record.of.source == source.name; };
    if (!is_partial || std::ranges::any_of(results, failed)) alert_on_change(project, source);
  }
  return results;
}

Report run(Project& project, const std::vector<string>& names, const RunOptions& options) {
  const auto jobs = project.select(names);
  Report report = report_runs(run_jobs(project, jobs, options));
  for (const Work& work : jobs) {
    const string notice(work.source.provider->notice);
    if (!notice.empty() && !std::ranges::contains(report.notes, notice)) report.notes.push_back(notice);
  }
  if (const auto fault = project.open().live.redis_fault()) report.notes.push_back(*fault);
  return report;
}

Report dry_run(Project& project, const std::vector<string>& names, const RunOptions& options) {
  using enum Report::Look;
  Report report{{{"source"},
                 {"job"},
                 {"units", count},
                 {"first"},
                 {"last"},
                 {"requests", count},
                 {"least_time"},
                 {"least_seconds", hidden}}};
  for (const auto& work : project.select(names)) {
    const auto [tasks, units, requests, least_time] = forecast_job(project.open(), work, options);
    report.add(work.id.source, work.id.job, units, tasks.empty() ? Json() : Json(tasks.front().units.front().label()),
               tasks.empty() ? Json() : Json(tasks.back().units.back().label()), requests, format_duration(least_time),
               std::chrono::ceil<std::chrono::seconds>(least_time).count());
    if (const auto pause = project.open().pause_of(work.source))
      report.notes.push_back(fmt::format("{}: {}", work.id.source, pause->what()));
  }
  return report;
}

Report import(Project& project, const string& source, const std::vector<Path>& files, const ImportOptions& options) {
  const Source& into = project.source(source);
  return report_runs(import_files(project.open_to_write(), into, files, options));
}

Report replay(Project& project, const std::vector<string>& names, const DayLimits& days, const Shard& shard,
              bool dry_run) {
  std::vector<RunResult> runs;
  std::vector<std::vector<RowExample>> examples;
  for (const auto& work : project.select(names)) {
    auto result = replay_job(dry_run ? project.open() : project.open_to_write(), work, days, shard, dry_run);
    runs.push_back(std::move(result.run));
    examples.push_back(std::move(result.examples));
  }
  Report report = report_runs(runs);
  if (!dry_run) return report;
  report.columns.emplace_back("examples", Report::Look::hidden);
  for (auto&& [row, its_examples] : std::views::zip(report.rows, examples)) {
    Json& list = row.emplace_back(Json::array());
    for (const auto& [table, change, key, detail] : its_examples) {
      list.push_back({{"table", table}, {"change", change}, {"key", key}, {"detail", detail}});
      report.notes.push_back(
          fmt::format("would be {} in {}: {}{}{}", change, table, key, detail.empty() ? "" : "; ", detail));
    }
  }
  report.notes.emplace_back("this was a dry run, and changed nothing");
  return report;
}

Report list_sources(Project& project) {
  Report report{{{"name"},
                 {"provider"},
                 {"enabled"},
                 {"every"},
                 {"start"},
                 {"rate"},
                 {"paused"},
                 {"jobs", Report::Look::hidden}}};
  for (const auto& source : project.configuration().sources) {
    if (source.is_removed()) continue;
    const auto& rates = source.endpoint.rates;
    const auto jobs = source.jobs | std::views::transform([](const auto& job) { return job->info().name; }) |
                      std::ranges::to<std::vector>();
    report.add(source.name, source.provider->name, source.enabled, format_duration(source.every), source.start,
               rates.empty() ? "off" : fmt::to_string(fmt::join(rates | std::views::transform(format_rate), ", ")),
               project.open().pause_of(source).transform([](const Error& pause) { return string(pause.what()); }),
               jobs);
  }
  return report;
}

Report resume_source(Project& project, const string& name) {
  const Source& source = project.source(name);
  const Workspace& workspace = project.open();
  const bool was_paused = workspace.catalog().write([&](Connection& db) {
    const bool paused = catalog::source_status(db, name).pause.has_value();
    catalog::set_pause(db, name, {});
    // Whatever was mended may be why these were refused too. Those that were written off stay so.
    db.execute("update unit_faults set owed_again_at = settled_at where source = ? and owed_again_at < ?", name, never);
    return paused;
  });
  workspace.budget_of(source).hold_until({});
  if (const auto site = Url::parse(link_to_request(source.endpoint.service.site)))
    host_budget(workspace.live.budgets(), source.endpoint.base_url.value_or(*site)).hold_until({});
  Report report{{{"source"}, {"result"}}};
  report.add(name, was_paused ? "resumed"
                              : "was not paused; any wait after a failure, or that the provider asked for, is lifted");
  if (const auto full = workspace.disk_pause())
    report.notes.push_back(fmt::format("{}; {}", full->what(), full->hint()));
  return report;
}

}  // namespace headwater::app
