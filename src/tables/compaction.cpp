#include "tables/compaction.h"

#include <algorithm>
#include <bit>
#include <map>

#include "tables/block_set.h"

namespace headwater {
namespace {

constexpr std::size_t fan_in = 8;
constexpr std::int64_t small_size = 1 << 20;

struct Head {
  BlockSet::Block* block;
  Rows first_key;
};

std::vector<Head> in_key_order(BlockSet& set) {
  std::vector<Head> heads;
  for (auto* block : set.blocks()) heads.emplace_back(block, set.keys(*block)->take(RowList{0}));
  std::ranges::sort(heads, [](const Head& a, const Head& b) { return a.first_key.compare_key(0, b.first_key, 0) < 0; });
  return heads;
}

}  // namespace

std::vector<TableFile> due_for_compaction(const std::vector<TableFile>& files) {
  // Tiers end at 16 KiB, 128 KiB and 1 MiB.
  const auto tier = [](std::int64_t size) { return (std::bit_width(static_cast<std::uint64_t>(size) >> 14) + 2) / 3; };

  std::map<std::pair<Versions, int>, std::vector<TableFile>> tiers;
  for (const auto& file : files) {
    if (file.size < small_size) tiers[{file.versions, tier(file.size)}].push_back(file);
  }
  std::vector<TableFile> due;
  for (const auto& [which, peers] : tiers) {
    if (peers.size() >= fan_in) due.append_range(peers);
  }
  return due;
}

// A row group of each file is in memory while they are sorted, so theirs must be small.
bool is_sortable(const TableFile& file) {
  return file.versions == Versions::current && file.size >= small_size &&
         file.size <= std::ssize(file.blocks) * small_size;
}

std::vector<TableFile> due_for_sorting(const std::vector<TableFile>& files, const TableFile& newest) {
  if (!is_sortable(newest) || !std::ranges::contains(files, newest.path, &TableFile::path)) return {};
  const Box& middle = newest.blocks[newest.blocks.size() / 2].box;
  std::vector due{newest};
  for (const auto& file : files) {
    // The files of one sorting share a generation, and sorting them again would gain nothing.
    if (is_sortable(file) && file.sortings == newest.sortings &&
        !std::ranges::contains(due, file.generation, &TableFile::generation) &&
        std::ranges::any_of(file.blocks, [&](const BlockInfo& block) { return block.box.overlaps(middle); })) {
      due.push_back(file);
    }
    if (due.size() == fan_in) return due;
  }
  return {};
}

FileChanges sort_together(const Storage& storage, const std::vector<TableFile>& due, Staging& staging) {
  constexpr std::size_t step_bytes = 4 << 20;
  const PartitionId& partition = due.front().partition;
  BlockSet set(storage, partition, Versions::current, due);
  set.read_once();
  // No larger than they must be, since a correction writes a whole file again.
  FileWriter writer(partition, Versions::current, staging, small_size);
  Rows waiting(partition.table->columns());
  std::size_t unsorted_bytes = 0;
  for (const Head& next : in_key_order(set)) {
    if (unsorted_bytes >= step_bytes) {
      const RowList order = waiting.key_order();
      const auto later = std::ranges::partition_point(
          order, [&](RowIndex row) { return waiting.compare_key(row, next.first_key, 0) < 0; });
      writer.add_in_small_groups(waiting, {order.begin(), later});
      waiting = waiting.take({later, order.end()});
      unsorted_bytes = 0;
    }
    const SharedRows rows = set.rows(*next.block);
    waiting.append(*rows);
    unsorted_bytes += rows->bytes();
  }
  writer.add_in_small_groups(waiting, waiting.key_order());

  FileChanges changes{.added = writer.finish()};
  for (auto& file : changes.added) file.sortings = due.front().sortings + 1;
  for (const auto& file : due) changes.replaced.push_back(file.path);
  changes.relied_on = changes.replaced;
  return changes;
}

}  // namespace headwater
