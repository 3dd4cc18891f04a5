#include "query/sql.h"

#include "base/strings.h"
#include "catalog/migrations.h"
#include "query/confinement.h"
#include "query/rows_batch.h"
#include "query/views.h"

namespace headwater {
namespace {

// Setting up a table costs a look at its files, so only those are set up that the SQL could mean.
class Mentions {
 public:
  explicit Mentions(std::string_view sql) : text_(to_lower(sql)) {
    const auto lists_tables = [&](std::string_view word) { return text_.contains(word); };
    everything_ = std::ranges::any_of(std::array{"show ", "pragma", "information_schema", "duckdb_", "sqlite_", "pg_"},
                                      lists_tables);
  }
  [[nodiscard]] bool has(std::string_view name) const {
    // `dart_companies` does not mention `companies`, but `x_history` does mention `x`.
    for (auto at = text_.find(name); at != std::string::npos; at = text_.find(name, at + 1)) {
      if (at == 0 || text_[at - 1] != '_') return true;
    }
    return everything_;
  }
  void add(std::string_view sql) { text_.append(" ").append(to_lower(sql)); }

 private:
  std::string text_;
  bool everything_ = false;
};

std::optional<TimeSource> time_source(const Workspace& workspace, Connection& db, const Table& table) {
  for (const auto& source : workspace.sources) {
    for (const auto& exact : source.provider->exact_times) {
      const auto from = std::ranges::find(workspace.tables, exact.from_table, &Table::name);
      if (exact.table != &table || from == workspace.tables.end()) continue;
      auto files = catalog::live_files(db, **from, false);
      if (!files.empty()) return TimeSource{exact.key, exact.from_column, *from, std::move(files)};
    }
  }
  return {};
}

// What the SQL could mean, as of one commit.
struct Snapshot {
  Clocks stamps;
  std::vector<std::tuple<const Table*, std::vector<TableFile>, std::optional<TimeSource>>> tables{};
  std::map<std::string, Connection::Result> catalog_tables{};
};

Snapshot snapshot_of(const Workspace& workspace, Connection& db, const Mentions& mentions, const Clocks& clocks) {
  Snapshot snapshot{clocks};
  if (clocks.as_of) snapshot.stamps.as_of = catalog::last_stamp_by(db, *clocks.as_of);
  for (const Table* table : workspace.tables) {
    if (mentions.has(table->name()))
      snapshot.tables.emplace_back(table, catalog::live_files(db, *table, false), time_source(workspace, db, *table));
  }
  for (const auto& name : catalog::table_names()) {
    if (mentions.has(name)) snapshot.catalog_tables[name] = db.run("select * from " + name, {});
  }
  return snapshot;
}

Error with_table_hint(const Error& error, const Workspace& workspace) {
  const std::string_view message = error.what();
  constexpr std::string_view opening = "Table with name ";
  if (!message.contains(opening)) return error;
  const auto typed = split(message.substr(message.find(opening) + opening.size()), ' ').front();
  auto known = catalog::table_names();
  for (const Table* table : workspace.tables) known.append_range(std::array{table->name(), table->name() + "_history"});
  const auto hint = suggest(typed, known);
  return Error(ErrorKind::usage, "there is no table {}", excerpt(typed))
      .with_hint(hint.starts_with("did") ? hint : "`headwater sql 'show tables'` lists them");
}

void append_rows(Report& all, arrow::RecordBatchReader& result) {
  read_reports(result, [&](Report part) {
    all.columns = std::move(part.columns);
    all.rows.append_range(part.rows | std::views::as_rvalue);
  });
}

void define(DuckDb& duckdb, const Derived& derived, const Workspace& workspace, const Clocks& clocks) {
  if (const auto* view = std::get_if<View>(&derived))
    return duckdb.execute(fmt::format("create view {} as {}", view->name, view->query));
  const auto& table = std::get<ComputedTable>(derived);
  Report input;
  if (!table.query.empty()) duckdb.query(table.query, std::bind_front(append_rows, std::ref(input)));
  Rows rows(table.columns);
  table.compute({workspace, clocks, std::move(input.rows)}, rows);
  duckdb.load(table.name, rows_batch(rows));
}

}  // namespace

void run_sql(const Workspace& workspace, const std::vector<Derived>& derived, const std::string& sql,
             const Clocks& clocks, const std::function<void(arrow::RecordBatchReader&)>& consume, Trust trust) {
  Mentions mentions(sql);
  std::vector<const Derived*> needed;
  for (const auto& one : derived | std::views::reverse) {  // each reads only those before it
    const auto [name, query] = std::visit([](const auto& held) { return std::tie(held.name, held.query); }, one);
    if (!mentions.has(name)) continue;
    needed.insert(needed.begin(), &one);
    mentions.add(query);
  }

  const Snapshot snapshot =
      workspace.catalog().read([&](Connection& db) { return snapshot_of(workspace, db, mentions, clocks); });

  DuckDb duckdb(workspace.interrupt);
  Scans scans(duckdb, workspace.files());
  std::vector<std::string> definitions;
  for (const auto& [table, files, times] : snapshot.tables)
    definitions.push_back(table_views(*table, files, scans, snapshot.stamps, times));
  if (trust == Trust::none) {
    confine(duckdb, scans.paths());
    require_harmless(duckdb, sql);
  }
  for (const auto& [name, rows] : snapshot.catalog_tables) duckdb.load(name, catalog_batch(name, rows));
  try {
    for (const auto& definition : definitions) duckdb.execute(definition);
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::interrupted) throw;
    throw Error(ErrorKind::damaged, "{}", error.what())
        .with_hint("`headwater verify --repair` mends damaged table files");
  }
  for (const Derived* one : needed) define(duckdb, *one, workspace, clocks);
  try {
    duckdb.query(sql, consume);
  } catch (const Error& error) {
    throw with_table_hint(error, workspace);
  }
}

Report query_report(const Workspace& workspace, const std::vector<Derived>& derived, const std::string& sql,
                    const Clocks& clocks) {
  Report all;
  run_sql(workspace, derived, sql, clocks, std::bind_front(append_rows, std::ref(all)));
  return all;
}

}  // namespace headwater
