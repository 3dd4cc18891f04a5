#pragma once

#include <string>
#include <vector>

#include "db/connection.h"
#include "schema/row_checks.h"

namespace headwater {

// One job of one source.
struct JobId {
  std::string source, job;
  auto operator<=>(const JobId&) const = default;
};

// What a merge did, by keys.
struct Tally {
  std::int64_t added = 0, changed = 0, removed = 0, unchanged = 0;

  Tally& operator+=(const Tally& other) {
    return *this = {added + other.added, changed + other.changed, removed + other.removed, unchanged + other.unchanged};
  }
  [[nodiscard]] std::int64_t written() const { return added + changed + removed; }
};

enum class RunStatus : std::uint8_t {
  created,
  running,
  raw_saved,
  staged,
  structured_written,
  validated,
  completed,
  failed_retriable,
  failed_terminal,
};
constexpr auto names_of(RunStatus /*tag*/) {
  return std::array{"created",   "running",   "raw_saved",        "staged",         "structured_written",
                    "validated", "completed", "failed_retriable", "failed_terminal"};
}

struct RunRecord {
  std::string id;
  JobId of;
  std::string kind;  // the command: run, import, replay, ...
  RunStatus status = RunStatus::created;
  std::optional<std::string> error{};
  Instant started_at{};  // a stamp, so it also names the run's files
  std::optional<Instant> finished_at{};
  std::int64_t requests = 0;
  Tally rows{};
  std::int64_t quarantined = 0;
};

namespace catalog {

RunRecord create_run(Connection& db, const JobId& of, std::string_view kind);

// Records the transition. A run that has finished stays as it is.
void set_run_status(Connection& db, const std::string& run_id, RunStatus status,
                    const std::optional<std::string>& error = {});
// For a state that the run has left already.
void record_transition(Connection& db, const std::string& run_id, RunStatus status, Instant entered_at);
void add_to_run(Connection& db, const std::string& run_id, std::int64_t requests, const Tally& rows,
                std::int64_t quarantined);

std::optional<RunRecord> find_run(Connection& db, const std::string& run_id);
std::optional<RunRecord> last_run(Connection& db, const JobId& of);  // the last that could fetch
std::vector<RunRecord> unfinished_runs(Connection& db);
std::vector<RunRecord> latest_runs(Connection& db, std::int64_t count, const std::optional<std::string>& source,
                                   Instant started_before);
std::vector<std::pair<RunStatus, Instant>> transitions(Connection& db, const std::string& run_id);

void record_findings(Connection& db, const RunRecord& run, const Findings& findings);
Findings findings_of(Connection& db, const std::string& run_id);

// Forgets runs of a job that completed within `period` and changed nothing.
void forget_idle_runs(Connection& db, const JobId& of, Instant from, Instant to);

}  // namespace catalog
}  // namespace headwater
