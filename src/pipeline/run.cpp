#include "pipeline/run.h"

#include "catalog/sources.h"
#include "live/live.h"
#include "pipeline/sweep.h"
#include "raw/adoption.h"
#include "tables/postgres_copy.h"

namespace headwater {
namespace {

RunRecord begin_run(const Workspace& workspace, const Work& work, std::string_view kind, Locks& locks) {
  for (const Table* table : work.info.tables) {
    PostgresCopy::prepare(workspace.store, *table, !workspace.left_out_of_postgres.contains(table->name()));
  }
  return workspace.catalog().write([&](Connection& db) {
    RunRecord record = catalog::create_run(db, work.id, kind);
    locks.acquire(record.id, Locks::Mode::exclusive, workspace.interrupt);  // before any sweep can see the run
    catalog::set_run_status(db, record.id, RunStatus::running);
    return record;
  });
}

}  // namespace

Run::Run(const Workspace& workspace, Work work, std::string_view kind)
    : workspace_(workspace),
      work_(std::move(work)),
      locks_(workspace.catalog().locks()),
      record_(begin_run(workspace, work_, kind, *locks_)),
      staging_(workspace.files(), record_),
      stop_(&workspace.interrupt) {
  workspace.observer.began(record_);
}

void Run::publish_counts() noexcept {
  try {
    if (record_.kind == "dry_run" || record_.kind == "check") return;
    const RunRecord now =
        workspace_.catalog().read([&](Connection& db) { return catalog::find_run(db, record_.id).value_or(record_); });
    const RunRecord before = std::exchange(published_, now);
    std::optional<Json> event;
    if (now.finished_at) {
      event = {{"at", format_instant(*now.finished_at)},
               {"source", now.of.source},
               {"job", now.of.job},
               {"run_id", now.id},
               {"status", name_of(now.status)},
               {"rows_added", now.rows.added},
               {"detail", now.error.value_or(now.kind)}};
    }
    const Statistics::Counts counts{event ? 1 : 0,
                                    now.error ? 1 : 0,
                                    now.requests - before.requests,
                                    now.rows.added - before.rows.added,
                                    now.rows.changed - before.rows.changed,
                                    now.rows.removed - before.rows.removed,
                                    now.quarantined - before.quarantined};
    workspace_.live.statistics().record(now.of.source, counts, event, wall_clock());
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): a dashboard's figures are not worth a failed run
  }
}

void Run::fail(const Error& error) {
  const std::scoped_lock lock(mutex_);
  if (!failure_ || (failure_->kind() == ErrorKind::interrupted && error.kind() != ErrorKind::interrupted))
    failure_ = error;
  stop_.raise();
}

void Run::attempt(const std::function<void()>& step) {
  try {
    step();
  } catch (const std::exception& exception) {
    fail(as_error(exception, ErrorKind::terminal));
  }
}

bool Run::has_failed() const {
  const std::scoped_lock lock(mutex_);
  return failure_.has_value();
}

void Run::enter(RunStatus status) {
  if (has_failed()) return;
  attempt([&] {
    workspace_.catalog().write_relaxed([&](Connection& db) { catalog::set_run_status(db, record_.id, status); });
  });
}

void Run::pass(RunStatus status) {
  if (!has_failed()) passed_.emplace_back(status, std::max(wall_clock(), record_.started_at));
}

void Run::add_findings(const Findings& findings) {
  const std::scoped_lock lock(mutex_);
  findings_.add(findings);
}

void Run::add_problem(std::string text, bool retriable) {
  const std::scoped_lock lock(mutex_);
  if (!std::ranges::contains(problems_, text)) problems_.push_back(std::move(text));
  all_retriable_ = all_retriable_ && retriable;
}

RunResult Run::finish() {
  attempt([&] {
    for (const Table* table : work_.info.tables) PostgresCopy::add_key(workspace_.store, *table);
  });
  pass(RunStatus::structured_written);
  pass(RunStatus::validated);

  std::optional<Error> error = failure_;
  if (!error && !problems_.empty()) {
    const auto more = problems_.size() > 1 ? fmt::format(" (and {} more)", problems_.size() - 1) : "";
    error = Error(all_retriable_ ? ErrorKind::transient : ErrorKind::terminal, "{}{}", problems_.front(), more);
  }
  const RunStatus failed =
      error && error->may_pass() && all_retriable_ ? RunStatus::failed_retriable : RunStatus::failed_terminal;
  RunResult result{record_, error, problems_};
  for (const auto& [subject, finding] : findings_.all()) {
    if (finding.grade != Grade::warning) continue;
    result.warnings.push_back(
        fmt::format("{} in {}: {}{}", subject.second, subject.first, finding.detail,
                    finding.faults > 1 ? fmt::format(" (and {} more)", format_count(finding.faults - 1)) : ""));
  }
  try {
    close(error ? failed : RunStatus::completed, error);
    result.record =
        workspace_.catalog().read([&](Connection& db) { return catalog::find_run(db, record_.id).value_or(record_); });
    publish_counts();
    sweep(workspace_, work_.id, *locks_);
  } catch (const Error& late) {
    // The next run's sweep closes this one.
    result.error = error.value_or(late);
    result.record.error = result.error->what();
    result.record.status = error ? failed : RunStatus::failed_retriable;
  }
  return result;
}

void Run::close(RunStatus status, const std::optional<Error>& error) {
  // A folder that is left behind tells the sweep to look for stray files.
  if (!abandoned_files_) workspace_.files().remove(Staging::folder_of(record_.id));
  workspace_.catalog().write([&](Connection& db) {
    for (const auto& [earlier, at] : passed_) catalog::record_transition(db, record_.id, earlier, at);
    catalog::record_findings(db, record_, findings_);
    catalog::set_run_status(db, record_.id, status,
                            error.transform([](const Error& held) { return std::string(held.what()); }));
    if (!error && record_.kind == "run") catalog::note_success(db, work_.id.source);
  });
}

SourceHold::SourceHold(const Workspace& workspace, const std::string& source, Locks::Mode mode)
    : locks_(workspace.catalog().locks()) {
  locks_->acquire("source " + source, mode, workspace.interrupt);
  adopt_raw(workspace.store, source);
}

}  // namespace headwater
