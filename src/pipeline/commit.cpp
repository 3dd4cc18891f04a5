#include "pipeline/commit.h"

#include "tables/delta_log.h"

namespace headwater {
namespace {

// A long run shows its rows to Delta's readers this often. Each version of a log is one more durable write.
constexpr Duration delta_pause = 5s;

void show_progress_in_delta(const Run& run) {
  const Store& store = run.workspace().store;
  try {
    if (store.needs_rebuild()) return;
    for (const Table* table : run.work().info.tables) update_delta_log(store, *table);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the commit stands; the run's sweep tries again, and reports
  }
}

void require_still_running(Connection& db, const Run& run) {
  const auto now = catalog::find_run(db, run.record().id);
  if (now && !now->finished_at) return;
  throw Error(ErrorKind::transient, "another process took this run for dead, and closed it").with_hint("run again");
}

void write(Connection& db, const Run& run, const Commit& commit, Manifest manifest) {
  std::set<const Table*> copied;
  for (const Table* table : run.work().info.tables) {
    const auto copy = PostgresCopy::find(db, *table);
    if (!copy) continue;
    commit.copy_rows(*table, *copy);
    copied.insert(table);
  }

  manifest.id = catalog::next_generation(db);
  require_still_running(db, run);
  const auto copy_moved = [&](const Table* table) {
    return PostgresCopy::find(db, *table).has_value() != copied.contains(table);
  };
  const auto is_live = [&](const std::string& path) { return catalog::is_live(db, path); };
  if (!std::ranges::all_of(commit.files.relied_on, is_live) ||
      std::ranges::any_of(run.work().info.tables, copy_moved)) {
    throw Error(ErrorKind::conflict, "another commit replaced a file that this one read");
  }
  commit.record(db, manifest.id);
  for (const auto& path : commit.files.replaced) catalog::retire_file(db, path);
  for (TableFile file : commit.files.added) {
    if (file.generation == 0) file.generation = manifest.id;
    catalog::add_file(db, file);
    manifest.added_files.push_back(file.path);
  }
  catalog::add_manifest(db, manifest);
}

// A conflict ends the transaction for certain, and no reader can know of files that the catalog never listed. Left to
// the sweep, each conflict of a busy server would cost a walk over the whole store.
void withdraw(Run& run, const std::vector<TableFile>& published) {
  try {
    std::vector<std::string> strays;
    run.workspace().catalog().read([&](Connection& db) {
      strays.clear();
      for (const auto& file : published) {
        if (!catalog::is_listed(db, file.path)) strays.push_back(file.path);
      }
    });
    run.workspace().files().remove_each(strays);
  } catch (const Error&) {
    run.note_abandoned_files();
  }
}

}  // namespace

void commit(Run& run, Commit& commit) {
  const Store& store = run.workspace().store;
  try {
    PostgresCopy::prepare_partitions(store, commit.files.added);
    const Manifest manifest{.run_id = run.record().id,
                            .kind = commit.kind,
                            .parser_version = run.work().info.parser_version,
                            .captures = commit.captures,
                            .staged_files = run.staging().publish(commit.files.added),
                            .removed_files = commit.files.replaced};
    store.catalog().write([&](Connection& db) { write(db, run, commit, manifest); });
  } catch (const Error& error) {
    error.kind() == ErrorKind::conflict ? withdraw(run, commit.files.added) : run.note_abandoned_files();
    throw;
  } catch (...) {
    run.note_abandoned_files();
    throw;
  }
  if (run.staging().is_due(delta_pause)) show_progress_in_delta(run);
}

void until_no_conflict(const std::function<void()>& attempt) {
  constexpr int most_attempts = 20;
  for (int attempts = 1;; ++attempts) {
    try {
      return attempt();
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::conflict) throw;
      if (attempts == most_attempts) {
        throw error.with_hint(
            "if no other run is busy with these rows, `headwater verify --repair` looks for the cause");
      }
    }
  }
}

}  // namespace headwater
