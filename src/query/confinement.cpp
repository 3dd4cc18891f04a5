#include "query/confinement.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "base/strings.h"
#include "query/results.h"
#include "query/sql_text.h"

namespace headwater {
namespace {

using std::string;

// A table function can write a file or change a setting, so these are listed by what is allowed.
constexpr auto allowed_table_functions =
    std::to_array<std::string_view>({"range", "generate_series", "unnest", "json_each", "json_tree", "duckdb_tables",
                                     "duckdb_views", "duckdb_columns"});
// The first would bind SQL that we have not seen.
constexpr auto refused_functions = std::to_array<std::string_view>({"json_serialize_plan", "write_log"});

void check_node(const Json& node) {
  if (node.is_object()) {
    const bool is_table_function = node.value("type", Json()) == "TABLE_FUNCTION";
    const Json name = (is_table_function ? node.at("function") : node).value("function_name", Json());
    const auto called = name.is_string() ? to_lower(name.get<string>()) : "";
    if (is_table_function ? !std::ranges::contains(allowed_table_functions, called)
                          : std::ranges::contains(refused_functions, called)) {
      throw Error(ErrorKind::usage, "{} may not be called here", excerpt(called))
          .with_hint("`headwater sql` on the server has all of DuckDB");
    }
  }
  if (node.is_structured()) std::ranges::for_each(node, check_node);
}

}  // namespace

void require_harmless(DuckDb& duckdb, const string& sql) {
  if (sql.contains('\0')) throw Error(ErrorKind::usage, "the query has a NUL character");
  Json parsed;
  duckdb.query(fmt::format("select json_serialize_sql({})::text", sql_literal(sql)), [&](auto& result) {
    read_reports(result,
                 [&](const Report& report) { parsed = Json::parse(report.rows.at(0).at(0).template get<string>()); });
  });
  if (parsed.value("error_type", "") == "parser")
    throw Error(ErrorKind::usage, "{}", parsed.value("error_message", ""));
  if (parsed.value("error", true) || parsed.at("statements").size() != 1)
    throw Error(ErrorKind::usage, "the query must be one SELECT")
        .with_hint("`headwater sql` on the server takes any statement");
  check_node(parsed);
}

void confine(DuckDb& duckdb, const std::vector<string>& files) {
  duckdb.execute(
      fmt::format("set temp_directory = ''; set memory_limit = '1GB'; set threads = 2;"
                  "set allowed_paths = [{}]; set enable_external_access = false; set lock_configuration = true",
                  fmt::join(files | std::views::transform(sql_literal), ", ")));
}

}  // namespace headwater
