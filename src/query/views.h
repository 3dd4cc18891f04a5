#pragma once

#include <string>

#include "catalog/table_files.h"
#include "query/clocks.h"
#include "query/scans.h"
#include "query/sql_text.h"

namespace headwater {

// Where a table's rows take their `available_at` from: the current rows of another, as far as they were fetched.
struct TimeSource {
  std::string key, column;
  const Table* table;
  std::vector<TableFile> files;
};

// DuckDB's SQL to create `x` and `x_history` over a table's live files.
std::string table_views(const Table& table, const std::vector<TableFile>& files, Scans& scans, const Clocks& clocks,
                        const std::optional<TimeSource>& times = {});

}  // namespace headwater
