#include "server/chores.h"

#include <algorithm>

#include "app/alerts.h"
#include "app/articles.h"
#include "app/collecting.h"
#include "catalog/sources.h"
#include "pipeline/prune.h"
#include "raw/sidecar.h"

namespace headwater::server {
namespace {

void log_result(const RunResult& result, const Log& log) {
  const RunRecord& run = result.record;
  const Report report = report_runs({result});
  Json fields = Json::parse(json_row(report.columns, report.rows.front()));
  const auto opening = fmt::format("{}: {} {}", run.of.source, run.of.job, name_of(run.status));
  if (result.error) {
    const auto hint = result.error->kind() == ErrorKind::postponed ? "it goes on by itself" : result.error->hint();
    return log.error(fmt::format("{}: {}{}{}", opening, result.error->what(), hint.empty() ? "" : "; ", hint),
                     std::move(fields));
  }
  log.info(fmt::format("{}: {}, {} added, {} changed", opening, format_count(run.requests, "request"),
                       format_count(run.rows.added, "row"), format_count(run.rows.changed)),
           std::move(fields));
}

}  // namespace

Instant last_began(const Workspace& workspace, const Source& source) {
  return workspace.catalog().read([&](Connection& db) {
    if (!catalog::source_status(db, source.name).first_run_at) return Instant();  // any runs are of a purged namesake
    Instant began = never;
    for (const auto& job : source.jobs) {
      const Job::Info info = job->info();
      const auto last = catalog::last_run(db, {source.name, info.name});
      // Only a run can tell what a job that goes by a calendar is owed, and when it is next.
      if (!info.whole_by_default || !last || last->status != RunStatus::completed) return Instant();
      began = std::min(began, last->started_at);
    }
    return began;
  });
}

Instant collect_source(Project& project, const Source& source, const RunOptions& options, const Log& log) {
  const Workspace& workspace = project.open();
  std::vector<Work> jobs;
  for (const auto& job : source.jobs) jobs.push_back({source, *job});
  std::vector<RunResult> results;
  try {
    results = app::run_jobs(project, jobs, options);
  } catch (const Error&) {
    app::alert_on_change(project, source);  // no run could begin, so none will tell that it has gone stale
    throw;
  }
  Instant next = never;
  for (const RunResult& result : results) {
    log_result(result, log);
    next = std::min(next, result.next_publication);
    if (!result.error || result.error->kind() != ErrorKind::postponed) continue;
    if (const auto refusal = workspace.budget_of(source).refusal(wall_clock())) next = std::min(next, refusal->until);
  }
  const auto pause =
      workspace.catalog().read([&](Connection& db) { return catalog::source_status(db, source.name).pause; });
  return pause ? pause->until : next;
}

void apply_retention(Project& project, const Source& source, Date last_applied, const Log& log) {
  const Workspace& workspace = project.open();
  const auto& limit = source.retention.max_raw_size;
  const bool is_over = limit && workspace.files().size_of(raw_folder(source.name)) > *limit;
  if (!source.retention.is_set() || (last_applied == utc_date(wall_clock()) && !is_over)) return;
  const Pruned pruned = prune_source(workspace, source, false);
  if (pruned.rows + pruned.raw_days == 0) return;
  app::forget_deleted_articles(project);
  log.info(fmt::format("{}: pruned {} and {} of raw", source.name, format_count(pruned.rows, "row"),
                       format_size(pruned.raw_bytes)),
           {{"source", source.name}, {"rows", pruned.rows}, {"raw_bytes", pruned.raw_bytes}});
}

bool keys_differ(const Source& a, const Source& b) {
  const auto value = [](const Credential& credential) {
    return credential.secret.is_set() ? credential.secret.reveal() : "";
  };
  return !std::ranges::equal(a.endpoint.service.credentials, b.endpoint.service.credentials, {}, value, value);
}

}  // namespace headwater::server
