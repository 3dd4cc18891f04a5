#include "tables/block_set.h"

#include <algorithm>
#include <functional>
#include <ranges>

namespace headwater {
namespace {

// The first row from `from` on whose key is not below that of `other_row`. Cheap for near rows and far ones alike.
std::size_t skip_to(const Rows& rows, std::size_t from, const Rows& other, std::size_t other_row) {
  const auto below = [&](std::size_t row) { return rows.compare_key(row, other, other_row) < 0; };
  std::size_t stride = 1;
  for (; from + stride <= rows.size() && below(from + stride - 1); stride *= 2) from += stride;
  const auto candidates = std::views::iota(from, std::min(from + stride - 1, rows.size()));
  return from + (std::ranges::partition_point(candidates, below) - candidates.begin());
}

}  // namespace

struct BlockSet::Block::Source {
  TableFile file;
  std::unique_ptr<ParquetDecoder> decoder{};
  bool was_read = false, is_stale = false;
};

BlockSet::BlockSet(const Storage& storage, PartitionId partition, Versions versions,
                   const std::vector<TableFile>& files)
    : storage_(storage), partition_(std::move(partition)), versions_(versions) {
  load(files);
}

BlockSet::~BlockSet() = default;

void BlockSet::load(const std::vector<TableFile>& files) {
  blocks_.clear();
  sources_.clear();
  added_bytes_ = cached_bytes_ = 0;
  for (const auto& file : files) {
    if (file.versions != versions_) continue;
    auto* source = sources_.emplace_back(std::make_unique<Block::Source>(file)).get();
    for (std::size_t group = 0; group < file.blocks.size(); ++group)
      blocks_.push_back({file.blocks[group], source, group, nullptr});
  }
}

std::vector<BlockSet::Block*> BlockSet::blocks() { return blocks({Box(*partition_.table)}); }

std::vector<BlockSet::Block*> BlockSet::blocks(const Region& overlapping) {
  std::vector<Block*> found;
  for (auto& block : blocks_) {
    if (overlaps(overlapping, block.box())) found.push_back(&block);
  }
  return found;
}

SharedRows BlockSet::read(Block& block, std::span<const Column> columns) {
  if (cached_bytes_ > most_cached_bytes_) {
    for (auto& other : blocks_) {
      if (other.source_ != nullptr) other.rows_ = other.keys_ = nullptr;
    }
    for (const auto& source : sources_) {
      if (source.get() != block.source_) source->decoder.reset();
    }
    cached_bytes_ = 0;
  }
  auto& source = *block.source_;
  if (!source.decoder) {
    source.decoder = open_table_file(storage_, source.file);
    cached_bytes_ += source.file.size / 2;
  }
  source.was_read = true;
  auto rows = std::make_shared<const Rows>(source.decoder->read(block.group_, columns));
  cached_bytes_ += rows->bytes();
  return rows;
}

SharedRows BlockSet::rows(Block& block) {
  if (!block.rows_) block.rows_ = read(block, partition_.table->columns(versions_));
  return block.rows_;
}

SharedRows BlockSet::keys(Block& block) {
  if (block.rows_) return block.rows_;
  if (!block.keys_) block.keys_ = read(block, partition_.table->key());
  return block.keys_;
}

SharedRows BlockSet::undropped(Block& block) {
  if (block.dropped_.empty()) return rows(block);
  RowList kept;
  for (RowIndex row = 0; row < block.size(); ++row) {
    if (!block.dropped_[row]) kept.push_back(row);
  }
  return std::make_shared<const Rows>(kept.empty() ? Rows(partition_.table->columns(versions_))
                                                   : rows(block)->take(kept));
}

void BlockSet::add(Rows sorted) {
  if (sorted.empty()) return;
  added_bytes_ += sorted.bytes();
  BlockInfo info{sorted.size(), Box::around(sorted)};
  blocks_.push_back({std::move(info), nullptr, 0, std::make_shared<const Rows>(std::move(sorted))});
}

void BlockSet::drop(Block& block, std::span<const RowIndex> rows) {  // NOLINT(*-to-static): only a set changes blocks
  if (rows.empty()) return;
  block.dropped_.resize(block.size());
  for (const RowIndex row : rows) block.dropped_[row] = true;
  if (block.source_ != nullptr) block.source_->is_stale = true;
}

void BlockSet::rewrite(const std::string& path) {
  for (const auto& source : sources_) source->is_stale = source->is_stale || source->file.path == path;
}

std::vector<SharedRows> BlockSet::added() {
  std::vector<SharedRows> all;
  for (auto& block : blocks_) {
    if (block.source_ == nullptr) all.push_back(undropped(block));
  }
  return all;
}

FileChanges BlockSet::write(Staging& staging) {
  FileWriter writer(partition_, versions_, staging);
  for (auto& block : blocks_) {
    if (block.source_ == nullptr || block.source_->is_stale) writer.add(*undropped(block));
  }
  FileChanges changes{.added = writer.finish()};
  std::vector<TableFile> remaining = changes.added;
  for (const auto& source : sources_) {
    if (source->was_read || source->is_stale) changes.relied_on.push_back(source->file.path);
    source->is_stale ? changes.replaced.push_back(source->file.path) : remaining.push_back(std::move(source->file));
  }
  load(remaining);
  return changes;
}

std::vector<TableFile> BlockSet::files() const {
  std::vector<TableFile> all;
  for (const auto& source : sources_) all.push_back(source->file);
  return all;
}

void join_keys(const Rows& left, const Rows& right, const std::function<void(RowIndex, RowIndex)>& visit) {
  for (std::size_t l = 0, r = 0; l < left.size() && r < right.size();) {
    const auto order = left.compare_key(l, right, r);
    if (order == 0) {
      visit(l++, r);
      // Closed versions repeat a key; else both sides move on together, which is the usual case.
      while (l < left.size() && r + 1 < right.size() && left.compare_key(l, right, r + 1) == 0) visit(l++, ++r);
    } else if (order < 0) {
      l = skip_to(left, l + 1, right, r);
    } else {
      r = skip_to(right, r + 1, left, l);
    }
  }
}

}  // namespace headwater
