#pragma once

#include <atomic>
#include <memory>
#include <mutex>

#include "pipeline/workspace.h"
#include "tables/files.h"

namespace headwater {

// A run as a command reports it.
struct RunResult {
  RunRecord record;
  std::optional<Error> error{};
  std::vector<std::string> problems{};  // a line for each unit or payload that went wrong
  std::vector<std::string> warnings{};  // from the checks, of rows that were kept
  Instant next_publication = never;     // when the provider's calendar next has something new
};

// One recorded run of one job. For as long as it lives, other processes can tell that it does.
class Run {
 public:
  Run(const Workspace& workspace, Work work, std::string_view kind);

  const Workspace& workspace() const { return workspace_; }
  const Work& work() const { return work_; }
  const RunRecord& record() const { return record_; }
  Staging& staging() { return staging_; }
  Locks& locks() const { return *locks_; }

  // Raised by the user's interrupt, or by `fail`.
  const Interrupt& stop() const { return stop_; }
  // Keeps the first reason, and asks all of the run's threads to stop.
  void fail(const Error& error);
  // Calls `step`, and turns what it throws into `fail`.
  void attempt(const std::function<void()>& step);
  bool has_failed() const;

  // Both are for the run's own thread. Others see a state that is entered at once, and one that is passed only when the
  // run ends, which spares a transaction.
  void enter(RunStatus status);
  void pass(RunStatus status);
  void add_findings(const Findings& findings);
  // A unit or payload went wrong, and the run goes on. It will not end as completed.
  void add_problem(std::string text, bool retriable);
  // Files may have reached the store that no commit took.
  void note_abandoned_files() { abandoned_files_ = true; }

  // Adds what the run has done since the last call to the live statistics. For the run's own thread.
  void publish_counts() noexcept;
  // Records the checks and the last state, and sweeps.
  RunResult finish();

 private:
  void close(RunStatus status, const std::optional<Error>& error);

  const Workspace& workspace_;
  Work work_;
  std::unique_ptr<Locks> locks_;
  RunRecord record_, published_;
  Staging staging_;
  Interrupt stop_;
  std::atomic<bool> abandoned_files_ = false;
  std::vector<std::pair<RunStatus, Instant>> passed_;

  mutable std::mutex mutex_;
  std::optional<Error> failure_;
  Findings findings_;
  std::vector<std::string> problems_;
  bool all_retriable_ = true;
};

// Holds a source's raw in place: shared by runs, and exclusive to prune. Taking it adopts what crashes have left.
class SourceHold {
 public:
  SourceHold(const Workspace& workspace, const std::string& source, Locks::Mode mode = Locks::Mode::shared);

 private:
  std::unique_ptr<Locks> locks_;
};

}  // namespace headwater
