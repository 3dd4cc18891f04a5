#pragma once

#include <functional>
#include <string>

#include "base/error.h"
#include "query/row_source.h"

namespace headwater {

// Lets SQL on a `duckdb_connection` read `source` as `name()`. DuckDB passes on only the text of an error, so
// `on_failure` is given the whole, on any thread.
void add_table_function(void* connection, const std::string& name, RowSource source,
                        std::function<void(const Error&)> on_failure);

}  // namespace headwater
