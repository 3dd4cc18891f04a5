#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "catalog/table_files.h"
#include "storage/storage.h"
#include "tables/parquet.h"

namespace headwater {

// Opens a table file. Throws `damaged` unless it is, byte for byte, what the catalog describes.
std::unique_ptr<ParquetDecoder> open_table_file(const Storage& files, const TableFile& file);

// Where one run's new files wait for their commit. Safe to share.
class Staging {
 public:
  Staging(const Storage& files, const RunRecord& run) : files_(files), run_(run) {}

  static std::string folder_of(std::string_view run_id) { return "staging/" + std::string(run_id); }
  // When the run began that wrote a file of the store.
  static std::optional<Instant> writer_of(std::string_view path);

  // Writes and syncs a file, and returns its path.
  std::string put(std::string_view bytes);

  // Moves staged files to their partitions, durably, and returns their former paths. They are not yet live.
  std::vector<std::string> publish(std::vector<TableFile>& staged);

  // True once in each `pause`, for what need not follow every commit of a long run.
  bool is_due(Duration pause);

 private:
  const Storage& files_;
  const RunRecord& run_;
  std::atomic<int> serial_ = 0;
  std::mutex mutex_;
  bool has_published_ = false;
  std::chrono::steady_clock::time_point last_due_ = std::chrono::steady_clock::now();
};

// Turns blocks of rows, each in key order, into staged files with row groups of a good size.
class FileWriter {
 public:
  // A correction writes one file again, so `file_bytes` bounds the cost of a small change.
  FileWriter(PartitionId partition, Versions versions, Staging& staging, std::int64_t file_bytes = 16 << 20);

  void add(const Rows& sorted);
  // For rows that came from many polls, and span all keys. In small groups, the next poll has only its own stretch to
  // read. `order` lists those to be written, by key.
  void add_in_small_groups(const Rows& rows, std::span<const RowIndex> order);
  std::vector<TableFile> finish();

 private:
  void write_gathered();
  void write(const Rows& sorted);
  void write_group(const Rows& sorted);
  void close_file();

  PartitionId partition_;
  Versions versions_;
  Staging& staging_;
  std::int64_t file_bytes_;
  Rows gathered_;  // from blocks too small for a row group of their own
  std::optional<ParquetEncoder> encoder_;
  std::vector<BlockInfo> blocks_;
  std::vector<TableFile> files_;
};

}  // namespace headwater
