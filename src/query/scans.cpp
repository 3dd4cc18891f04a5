#include "query/scans.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "query/row_source.h"
#include "query/sql_text.h"
#include "tables/files.h"

namespace headwater {
namespace {

using std::string;

// DuckDB reads a path as a pattern.
string path_literal(const Path& path) {
  string escaped;
  for (const char c : path.string()) escaped += std::string_view("*?[").contains(c) ? string{'[', c, ']'} : string{c};
  return sql_literal(escaped);
}

// One scan for each layout, since a file from an older parser lacks the columns added since.
string read_parquet(const Table& table, std::span<const Column> columns, const std::vector<TableFile>& files,
                    const std::vector<Storage::Loan>& loans) {
  std::map<string, std::vector<string>> paths;
  for (const auto& [file, loan] : std::views::zip(files, loans)) paths[file.layout].push_back(path_literal(*loan));
  std::vector<string> scans;
  if (!paths.contains(table.layout()))
    scans.push_back(fmt::format("select {} where false", listed(columns, typed_null)));
  for (const auto& of_layout : paths | std::views::values) {
    scans.push_back(
        fmt::format("select * from read_parquet([{}], hive_partitioning = false)", fmt::join(of_layout, ", ")));
  }
  return fmt::format("select {} from ({})", listed(columns, quoted_name), fmt::join(scans, " union all by name "));
}

RowSource row_source(const Storage& storage, std::span<const Column> columns, const std::vector<TableFile>& files) {
  const auto open = [&storage, files](std::size_t part, std::span<const Column> wanted) -> RowSource::Blocks {
    const std::shared_ptr decoder = open_table_file(storage, files[part]);
    return [decoder, wanted, unread = files[part].rows, group = 0UZ]() mutable -> std::optional<Rows> {
      if (unread == 0) return {};
      Rows rows = decoder->read(group++, wanted);
      unread -= std::ssize(rows);
      return rows;
    };
  };
  return {columns, std::ranges::fold_left(files | std::views::transform(&TableFile::rows), 0L, std::plus()),
          files.size(), open};
}

}  // namespace

string Scans::of(const Table& table, Versions versions, std::vector<TableFile> files) {
  std::erase_if(files, [&](const TableFile& file) { return file.versions != versions; });
  const auto entry_of = [](const TableFile& file) { return Storage::Entry{file.path, file.size}; };
  const auto loans = storage_.lend(files | std::views::transform(entry_of) | std::ranges::to<std::vector>());
  if (!loans)
    return fmt::format("select * from {}", duckdb_.offer(row_source(storage_, table.columns(versions), files)));
  loans_.append_range(*loans);
  return read_parquet(table, table.columns(versions), files, *loans);
}

std::vector<string> Scans::paths() const {
  return loans_ | std::views::transform([](const auto& loan) { return loan->string(); }) |
         std::ranges::to<std::vector>();
}

}  // namespace headwater
