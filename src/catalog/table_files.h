#pragma once

#include <string>
#include <vector>

#include "catalog/folds.h"

namespace headwater {

// One row group of a file: rows in key order, and the box around their keys.
struct BlockInfo {
  std::size_t rows = 0;
  Box box;
};

// An immutable Parquet file of one partition.
struct TableFile {
  std::string path;
  PartitionId partition;
  Versions versions = Versions::current;
  std::int64_t rows = 0, size = 0, checksum = 0;
  std::string layout;
  std::vector<BlockInfo> blocks;
  catalog::Generation generation = 0;  // of the last commit that gave it a new row
  std::int64_t sortings = 0;           // how often its rows were sorted among those of other large files
};

// What a commit does to the list of live files.
struct FileChanges {
  std::vector<TableFile> added;
  std::vector<std::string> replaced;
  std::vector<std::string> relied_on;  // read, and so must still be live

  void add(FileChanges more);
  [[nodiscard]] bool empty() const { return added.empty() && replaced.empty(); }
};

struct Manifest {
  catalog::Generation id = 0;
  std::string run_id, kind;
  int parser_version = 0;
  std::vector<Instant> captures;
  std::vector<std::string> staged_files, added_files, removed_files;
};

namespace catalog {

// With `with_blocks` false, the blocks are left empty, which is much faster for a large table.
std::vector<TableFile> live_files(Connection& db, const Table& table, bool with_blocks = true,
                                  Generation changed_after = 0);
std::vector<TableFile> live_files(Connection& db, const PartitionId& partition, bool with_blocks = true);
// Of the live files of current versions, in order.
std::vector<std::string> current_paths(Connection& db, const Table& table);
std::vector<PartitionId> partitions_of(Connection& db, const Table& table);
bool is_live(Connection& db, const std::string& path);
bool is_listed(Connection& db, const std::string& path);  // live, or retired and not yet swept

void add_file(Connection& db, const TableFile& file);
// Readers that listed it may go on using it, until the sweep removes it.
void retire_file(Connection& db, const std::string& path);

void add_manifest(Connection& db, const Manifest& manifest);
std::optional<Manifest> find_manifest(Connection& db, Generation id);

}  // namespace catalog
}  // namespace headwater
