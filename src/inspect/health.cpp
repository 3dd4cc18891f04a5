#include "inspect/health.h"

#include <algorithm>

#include "catalog/quarantine.h"
#include "catalog/sources.h"
#include "pipeline/plan.h"

namespace headwater {
namespace {

void note(Condition& condition, Health found, std::string why) {
  if (found <= condition.health) return;
  condition.health = found;
  condition.detail = std::move(why);
}

// The error of a job's last run, unless it quotes a payload's fault, and all of those have left quarantine since.
Maybe<std::string> standing_error(Connection& db, const JobId& job) {
  const auto last = catalog::last_run(db, job);
  if (!last || !last->error) return {};
  const auto is_quoted = [&](const std::string& detail) { return last->error->contains(detail); };
  const bool was_quarantine = std::ranges::any_of(catalog::past_quarantine_details(db, job), is_quoted);
  return was_quarantine && catalog::count_open_quarantine(db, job) == 0 ? std::nullopt : last->error;
}

void examine(const Workspace& workspace, const Work& work, Condition& condition) {
  const Instant now = wall_clock();
  const auto standings = survey_backlog(workspace, work, days_to_cover(workspace, work, {}));
  const Finding completeness = check_completeness(standings, now);
  condition.missing += completeness.faults;
  if (const auto fault = std::ranges::find_if(standings, &Standing::is_at_fault); fault != standings.end()) {
    note(condition, Health::failing,
         fmt::format("{}: {}", fault->unit.label(), fault->fault.value_or(UnitRecord{}).detail));
  }
  for (const auto& finding : {check_freshness(workspace, work.source, standings, now), completeness}) {
    if (finding.grade == Grade::failed) note(condition, Health::stale, finding.detail);
  }
  if (const auto error = workspace.catalog().read([&](Connection& db) { return standing_error(db, work.id); }))
    note(condition, Health::failing, *error);
}

}  // namespace

Condition condition_of(const Workspace& workspace, const Source& source) {
  const auto recorded =
      workspace.catalog().read([&](Connection& db) { return catalog::source_status(db, source.name); });
  Condition condition{.last_success_at = recorded.last_success_at};
  for (const auto& job : source.jobs) examine(workspace, {source, *job}, condition);
  if (!recorded.first_run_at) {
    condition.health = Health::never_run;
    condition.detail = "`headwater run` collects it";
  }
  if (const auto pause = workspace.pause_of(source))
    note(condition, Health::paused, fmt::format("{}; {}", pause->what(), pause->hint()));
  if (!source.enabled) {
    condition.health = Health::disabled;
    condition.detail.clear();
  }
  return condition;
}

}  // namespace headwater
