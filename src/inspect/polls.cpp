#include "inspect/polls.h"

namespace headwater {

UnitState PolledDay::state() const {
  if (good > 0) return UnitState::collected;
  if (polls > 0) return UnitState::quarantined;
  return error.empty() ? UnitState::never_attempted : UnitState::failed;
}

std::string PolledDay::detail() const {
  if (polls == 0 && error.empty()) return "no poll was made on that day";
  return fmt::format("on that day, {} got through{}", format_count(good, "poll"),
                     error.empty() ? "" : ", and a run failed: " + error);
}

std::map<Date, PolledDay> polled_days(const Workspace& workspace, const JobId& job, Days days) {
  constexpr std::int64_t micros_a_day = Duration(one_day).count();
  const Instant from = days.first;
  const Instant to = days.last + one_day;
  return workspace.catalog().read([&](Connection& db) {
    std::map<Date, PolledDay> polled;
    // The `||` keeps the search to these days, and off the index of all that the job has ever folded.
    for (const auto& [day, polls, flawed] : db.select<Date, std::int64_t, std::int64_t>(
             "select capture_id / ?, count(*), count(cause) from folds where source || '' = ? and job = ? "
             "and part = 0 and capture_id >= ? and capture_id < ? group by 1",
             micros_a_day, job.source, job.job, from, to)) {
      polled[day] = {polls, polls - flawed, ""};
    }
    for (const auto& [day, error] : db.select<Date, std::string>(
             "select started_at / ?, max(error) from job_runs where source = ? and job = ? and kind = 'run' "
             "and error is not null and started_at >= ? and started_at < ? group by 1",
             micros_a_day, job.source, job.job, from, to)) {
      polled[day].error = error;
    }
    return polled;
  });
}

}  // namespace headwater
