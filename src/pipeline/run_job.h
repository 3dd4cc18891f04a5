#pragma once

#include <vector>

#include "pipeline/collect.h"
#include "pipeline/plan.h"
#include "pipeline/shard.h"

namespace headwater {

struct RunOptions {
  DayLimits days{};
  CollectOptions collect{};
  Shard shard{};
  bool tells_default_start = true;
};

// The one run loop: adopt, plan, fetch, fold, check. A first run, a backfill and a poll are all this. The last result
// is the job's own; any before it are of jobs that it required.
std::vector<RunResult> run_job(const Workspace& workspace, const Work& work, const RunOptions& options);

// What a run would ask for.
struct Forecast {
  std::vector<Task> tasks;
  std::int64_t units = 0, requests = 0;
  Duration least_time{};
};
Forecast forecast_job(const Workspace& workspace, const Work& work, const RunOptions& options);

}  // namespace headwater
