#include "pipeline/compact.h"

#include "pipeline/commit.h"
#include "tables/block_set.h"
#include "tables/compaction.h"

namespace headwater {
namespace {

// No row is new, and jobs that plan from new rows go by the generation. Returns the files that it added.
std::vector<TableFile> commit_compaction(Run& run, const std::vector<TableFile>& due, FileChanges changes) {
  Commit merged{.kind = "compaction", .files = std::move(changes)};
  for (auto& file : merged.files.added) file.generation = std::ranges::max(due, {}, &TableFile::generation).generation;
  commit(run, merged);
  return std::move(merged.files.added);
}

std::vector<TableFile> files_of(const Run& run, const PartitionId& partition, bool with_blocks) {
  return run.workspace().catalog().read(
      [&](Connection& db) { return catalog::live_files(db, partition, with_blocks); });
}

// Runs that commit at once would all find the same files due, and all but one would work in vain.
std::unique_ptr<Locks> try_take_turn(const Run& run, std::string_view work, const PartitionId& partition) {
  auto locks = run.workspace().catalog().locks();
  const auto name = fmt::format("{} {} {}", work, partition.table->name(), partition.name);
  return locks->try_acquire(name, Locks::Mode::exclusive) ? std::move(locks) : nullptr;
}

std::vector<TableFile> merge_small_files(Run& run, const PartitionId& partition) {
  if (due_for_compaction(files_of(run, partition, false)).empty()) return {};
  const auto turn = try_take_turn(run, "compaction", partition);
  if (!turn) return {};
  std::vector<TableFile> made;
  until_no_conflict([&] {
    const auto due = due_for_compaction(files_of(run, partition, true));
    FileChanges changes;
    for (const Versions versions : {Versions::current, Versions::closed}) {
      BlockSet set(run.workspace().files(), partition, versions, due);
      set.read_once();
      for (const auto& file : due) set.rewrite(file.path);
      changes.add(set.write(run.staging()));
    }
    if (!due.empty()) made = commit_compaction(run, due, std::move(changes));
  });
  return made;
}

// What one sorting makes can be the eighth of its kind in turn. Any that are left wait for the next over their keys.
void sort_large_files(Run& run, const PartitionId& partition, std::vector<TableFile> fresh) {
  std::erase_if(fresh, std::not_fn(is_sortable));
  const auto turn = fresh.empty() ? nullptr : try_take_turn(run, "sorting", partition);
  while (turn && !fresh.empty() && !run.stop().raised()) {
    const TableFile newest = std::move(fresh.back());
    fresh.pop_back();
    until_no_conflict([&] {
      const auto due = due_for_sorting(files_of(run, partition, true), newest);
      if (due.empty()) return;
      fresh.append_range(commit_compaction(run, due, sort_together(run.workspace().files(), due, run.staging())));
    });
  }
}

}  // namespace

void compact(Run& run, const PartitionId& partition) {
  sort_large_files(run, partition, merge_small_files(run, partition));
}

}  // namespace headwater
