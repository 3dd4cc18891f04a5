#pragma once

#include <string>
#include <vector>

#include "catalog/table_files.h"
#include "query/duckdb.h"
#include "storage/storage.h"

namespace headwater {

// How one DuckDB gets at table files. It opens them itself if they can all lie on this machine at once, which lets it
// skip what a filter rules out. Else they stream through the cache. This must outlive the queries.
class Scans {
 public:
  Scans(DuckDb& duckdb, const Storage& storage) : duckdb_(duckdb), storage_(storage) {}

  // A SELECT of the rows in those of `files` that hold `versions`.
  std::string of(const Table& table, Versions versions, std::vector<TableFile> files);
  // Of the files that DuckDB is to open.
  [[nodiscard]] std::vector<std::string> paths() const;

 private:
  DuckDb& duckdb_;
  const Storage& storage_;
  std::vector<Storage::Loan> loans_;
};

}  // namespace headwater
