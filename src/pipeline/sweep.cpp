#include "pipeline/sweep.h"

#include "catalog/counters.h"
#include "tables/delta_log.h"
#include "tables/files.h"

namespace headwater {
namespace {

using std::string;

void close_dead_runs(const Workspace& workspace, Locks& locks) {
  for (const auto& run : workspace.catalog().read(catalog::unfinished_runs)) {
    if (locks.is_taken(run.id)) continue;
    workspace.catalog().write([&](Connection& db) {
      catalog::next_generation(db);  // should it be alive after all, its next commit finds it closed
      catalog::set_run_status(db, run.id, RunStatus::failed_retriable, "the process ended before the run did");
    });
  }
}

// If a crash left the log behind, its readers have only now stopped listing these files, and are owed their grace.
void catch_up_delta_log(const Workspace& workspace, const Table& table) {
  const auto removed = update_delta_log(workspace.store, table);
  if (removed.empty()) return;
  const Instant now = wall_clock();
  const auto late = workspace.catalog().read([&](Connection& db) {
    return db.column<string>("select path from table_files where retired_at is not null and retired_at < ?",
                             now - 1min);
  });
  std::vector<string> owed;
  std::ranges::copy_if(late, std::back_inserter(owed),
                       [&](const string& path) { return std::ranges::binary_search(removed, path); });
  if (owed.empty()) return;
  workspace.catalog().write_relaxed([&](Connection& db) {
    for (const auto& path : owed) db.execute("update table_files set retired_at = ? where path = ?", now, path);
  });
}

void remove_retired_files(const Workspace& workspace, Locks& locks) {
  const Instant retired_by = wall_clock() - readers_grace;
  const auto of_due_files = [&](std::string_view column) {
    return workspace.catalog().read([&](Connection& db) {
      return db.column<string>(
          fmt::format("select distinct {} from table_files where retired_at is not null and retired_at < ?", column),
          retired_by);
    });
  };
  const auto names = of_due_files("table_name");
  if (names.empty()) return;
  for (const Table* table : workspace.tables) {
    if (std::ranges::contains(names, table->name())) catch_up_delta_log(workspace, *table);
  }
  const auto due = of_due_files("path");
  if (!locks.try_acquire(sweep_lock, Locks::Mode::exclusive)) return;
  workspace.files().remove_each(due);
  workspace.catalog().write_relaxed([&](Connection& db) {
    for (const auto& path : due) db.execute("delete from table_files where path = ?", path);
  });
  locks.release(sweep_lock);
}

// It looks through a month of runs, so only a job's first run of the day does it.
void forget_old_runs(const Workspace& workspace, const JobId& job) {
  const Instant today = utc_date(wall_clock());
  const auto second_run = workspace.catalog().read([&](Connection& db) {
    return db.value<int>("select 1 from job_runs where source = ? and job = ? and started_at >= ? limit 1 offset 1",
                         job.source, job.job, today);
  });
  if (second_run) return;
  workspace.catalog().write_relaxed(
      [&](Connection& db) { catalog::forget_idle_runs(db, job, today - 60 * one_day, wall_clock() - 30 * one_day); });
}

}  // namespace

std::vector<string> stray_files(const Workspace& workspace) {
  const auto found = workspace.files().walk("store");
  std::set<Instant> living;
  std::set<string> listed;
  workspace.catalog().read([&](Connection& db) {
    for (const auto& run : catalog::unfinished_runs(db)) living.insert(run.started_at);
    listed.insert_range(db.column<string>("select path from table_files"));
  });
  std::vector<string> strays;
  for (const auto& file : found) {
    const auto writer = Staging::writer_of(file.name);
    if (writer && !living.contains(*writer) && !listed.contains(file.name)) strays.push_back(file.name);
  }
  return strays;
}

void clear_staging(const Workspace& workspace) {
  auto folders = workspace.files().list("staging");
  for (const auto& run : workspace.catalog().read(catalog::unfinished_runs)) std::erase(folders, run.id);
  if (folders.empty()) return;
  // A run that ended meanwhile took its folder along, and is no reason to walk the whole store.
  const auto still_there = workspace.files().list("staging");
  std::erase_if(folders, [&](const string& run_id) { return !std::ranges::binary_search(still_there, run_id); });
  if (folders.empty()) return;
  workspace.files().remove_each(stray_files(workspace));
  for (const auto& run_id : folders) workspace.files().remove(Staging::folder_of(run_id));
}

void sweep(const Workspace& workspace, const JobId& job, Locks& locks) {
  close_dead_runs(workspace, locks);
  // During a rebuild the Delta logs stay with the old files, which the new catalog would take for strays.
  if (!workspace.store.needs_rebuild()) {
    clear_staging(workspace);
    const Work work = workspace.work(job);
    for (const Table* table : work.info.tables) catch_up_delta_log(workspace, *table);
    remove_retired_files(workspace, locks);
  }
  forget_old_runs(workspace, job);
}

}  // namespace headwater
