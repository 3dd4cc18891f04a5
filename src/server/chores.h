#pragma once

// What the scheduler has done for one source. None of it knows of threads.

#include "app/project.h"
#include "pipeline/run_job.h"
#include "server/log.h"

namespace headwater::server {

// When a source's last run began, in any process. Zero if it should run at once, whatever its pace.
Instant last_began(const Workspace& workspace, const Source& source);

// Runs all of a source's jobs, and logs how they ended. Returns when there is next something to ask for, should that
// be before its next tick: the provider publishes, a pause ends, or a spent budget is free again.
Instant collect_source(Project& project, const Source& source, const RunOptions& options, const Log& log);

// Ages move only with the day, so unless raw is over its size, it does nothing on the day `last_applied`.
void apply_retention(Project& project, const Source& source, Date last_applied, const Log& log);

// Whether the two would send different keys.
bool keys_differ(const Source& a, const Source& b);

}  // namespace headwater::server
