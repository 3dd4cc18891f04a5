#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <vector>

#include "tables/files.h"

namespace headwater {

using SharedRows = std::shared_ptr<const Rows>;

// The current or the closed versions of one partition, open for change: its files, less rows dropped, plus rows added.
// It reads a block only when asked, and writes again only the files that lost a row. For one thread.
class BlockSet {
 public:
  // Rows in key order: a row group of a file, or rows added in memory.
  class Block {
   public:
    [[nodiscard]] const Box& box() const { return info_.box; }
    [[nodiscard]] std::size_t size() const { return info_.rows; }
    [[nodiscard]] bool is_dropped(std::size_t row) const { return !dropped_.empty() && dropped_[row]; }

   private:
    friend BlockSet;
    struct Source;
    Block(BlockInfo info, Source* source, std::size_t group, SharedRows rows)
        : info_(std::move(info)), source_(source), group_(group), rows_(std::move(rows)) {}

    BlockInfo info_;
    Source* source_;  // null for rows added in memory
    std::size_t group_;
    SharedRows rows_, keys_;
    std::vector<bool> dropped_;
  };

  // Takes from `files` those that hold `versions`.
  BlockSet(const Storage& storage, PartitionId partition, Versions versions, const std::vector<TableFile>& files = {});
  ~BlockSet();
  BlockSet(const BlockSet&) = delete;
  BlockSet& operator=(const BlockSet&) = delete;

  [[nodiscard]] const PartitionId& partition() const { return partition_; }
  [[nodiscard]] Versions versions() const { return versions_; }

  // Valid until `write`.
  std::vector<Block*> blocks();
  std::vector<Block*> blocks(const Region& overlapping);

  // No block will be wanted again after the next is read, so none is kept for that.
  void read_once() { most_cached_bytes_ = 0; }

  // Both include dropped rows. Keys are the cheaper.
  SharedRows rows(Block& block);
  SharedRows keys(Block& block);
  SharedRows undropped(Block& block);

  void add(Rows sorted);
  void drop(Block& block, std::span<const RowIndex> rows);
  // Has a file written again though it lost no row.
  void rewrite(const std::string& path);

  [[nodiscard]] std::size_t added_bytes() const { return added_bytes_; }
  // What was added since the last `write`, and not dropped again.
  std::vector<SharedRows> added();

  // Stages what has changed. The set then stands on the new files, and can be changed further.
  FileChanges write(Staging& staging);
  [[nodiscard]] std::vector<TableFile> files() const;

 private:
  void load(const std::vector<TableFile>& files);
  SharedRows read(Block& block, std::span<const Column> columns);

  const Storage& storage_;
  PartitionId partition_;
  Versions versions_;
  std::vector<std::unique_ptr<Block::Source>> sources_;
  std::deque<Block> blocks_;
  std::size_t added_bytes_ = 0, cached_bytes_ = 0, most_cached_bytes_ = 16 << 20;
};

// Visits each pair of rows with equal keys. Both sides are in key order, and `right` has no key twice.
void join_keys(const Rows& left, const Rows& right, const std::function<void(RowIndex, RowIndex)>& visit);

}  // namespace headwater
