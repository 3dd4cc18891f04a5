#include "pipeline/run_job.h"

#include "catalog/sources.h"
#include "pipeline/fold_pool.h"

namespace headwater {
namespace {

void announce_default_start(const Workspace& workspace, const Work& work, const RunOptions& options, Days days,
                            const std::vector<Standing>& standings) {
  const bool dated =
      days.empty() || std::ranges::any_of(standings, [](const Standing& one) { return one.unit.days.has_value(); });
  if (!dated || options.days.from || work.source.start || work.info.whole_by_default) return;
  workspace.observer.notice(
      fmt::format("{} begins on {}, 30 days before the source's first run; set `start` or give --from for more",
                  work.id.job, format_date(days.first)));
}

Instant next_publication(const std::vector<Standing>& standings, Instant now) {
  Instant first = never;
  for (const Standing& standing : standings) {
    if (standing.is_done() || standing.next == never) continue;
    for (const Instant time : {standing.unit.opens, standing.unit.due}) {
      if (time > now) first = std::min(first, time);
    }
  }
  return first;
}

// No silence: each unit that is still wrong is named, be it from this run or an earlier one.
void validate(Run& run, const std::vector<Standing>& standings) {
  run.add_findings(check_units(run.workspace(), run.work(), standings));
  for (const auto& standing : standings) {
    if (standing.fault && standing.is_at_fault()) {
      run.add_problem(fmt::format("{}: {}", standing.unit.label(), standing.fault->detail),
                      standing.fault->repeats == 0);
    }
  }
}

}  // namespace

std::vector<RunResult> run_job(const Workspace& workspace, const Work& work, const RunOptions& options) {
  const SourceHold hold(workspace, work.source.name);
  Run run(workspace, work, "run");
  std::vector<RunResult> results;
  std::vector<Standing> standings;
  run.attempt([&] {
    workspace.catalog().write_relaxed(
        [&](Connection& db) { catalog::note_activity(db, work.source.name, wall_clock()); });
    fold_pending(run);
    run.stop().check();
    if (const auto pause = workspace.pause_of(work.source)) throw Error(*pause);

    const Days days = days_to_cover(workspace, work, options.days);
    standings = plan(workspace, work, days, options.collect.refetch, [&](const Job& needed) {
      results.append_range(run_job(workspace, {work.source, needed}, {.collect = {.wait = options.collect.wait}}));
      if (const auto& error = results.back().error) throw error->within(needed.info().name);
    });
    if (options.tells_default_start) announce_default_start(workspace, work, options, days, standings);
    standings = share_of(options.shard, work.job, std::move(standings));
    const auto tasks = make_tasks(workspace, work, owed_units(standings, wall_clock(), options.collect.refetch),
                                  options.collect.refetch);
    if (tasks.empty()) return;

    collect(run, tasks, options.collect);
    const auto units = standings | std::views::transform(&Standing::unit) | std::ranges::to<std::vector>();
    standings = workspace.catalog().read(
        [&](Connection& db) { return assess(db, work.id, units, wall_clock(), work.source.floor()); });
  });
  run.pass(RunStatus::raw_saved);
  run.pass(RunStatus::staged);
  if (!standings.empty()) validate(run, standings);
  results.emplace_back(run.finish()).next_publication = next_publication(standings, run.record().started_at);
  return results;
}

Forecast forecast_job(const Workspace& workspace, const Work& work, const RunOptions& options) {
  const Days days = days_to_cover(workspace, work, options.days);
  const auto standings = share_of(options.shard, work.job, survey(workspace, work, days));
  announce_default_start(workspace, work, options, days, standings);
  const bool refetch = options.collect.refetch;
  Forecast forecast{make_tasks(workspace, work, owed_units(standings, wall_clock(), refetch), refetch)};
  for (const auto& task : forecast.tasks) {
    forecast.units += std::ssize(task.units);
    forecast.requests += task.requests;
  }
  forecast.least_time = workspace.budget_of(work.source).time_for(forecast.requests, wall_clock());
  return forecast;
}

}  // namespace headwater
