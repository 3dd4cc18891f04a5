#pragma once

#include <functional>

#include "pipeline/standing.h"
#include "pipeline/workspace.h"

namespace headwater {

// --from and --to.
struct DayLimits {
  std::optional<Date> from{}, to{};
};

// With neither `start` nor --from, a dated job begins this long before its source's first run.
inline constexpr auto default_reach = 30 * one_day;

// The days that a job is to cover.
Days days_to_cover(const Workspace& workspace, const Work& work, const DayLimits& limits);

// Where every unit stands that the job wants over `days`. It changes nothing.
std::vector<Standing> survey(const Workspace& workspace, const Work& work, Days days);

// The same, but it may leave out units that are done for good. So it need not read the rows that led to them.
std::vector<Standing> survey_backlog(const Workspace& workspace, const Work& work, Days days);

// That for a run, which remembers what it has seen, and has `run_first` run the jobs it requires.
std::vector<Standing> plan(const Workspace& workspace, const Work& work, Days days, bool refetch,
                           const std::function<void(const Job&)>& run_first);

// Groups owed units into tasks, each unit with its cursor.
std::vector<Task> make_tasks(const Workspace& workspace, const Work& work, std::vector<Unit> owed, bool refetch);

}  // namespace headwater
