#include "catalog/table_files.h"

namespace headwater {

using std::string, std::int64_t;

void FileChanges::add(FileChanges more) {
  added.append_range(std::move(more.added));
  replaced.append_range(std::move(more.replaced));
  relied_on.append_range(std::move(more.relied_on));
}

namespace catalog {
namespace {

template <class... Parameters>
std::vector<TableFile> files_where(Connection& db, const Table& table, bool with_blocks, std::string_view condition,
                                   const Parameters&... parameters) {
  std::vector<TableFile> files;
  for (auto& [path, partition, versions, rows, size, checksum, layout, blocks, generation, sortings] :
       db.select<string, string, Versions, int64_t, int64_t, int64_t, string, string, Generation, int64_t>(
           fmt::format(
               "select path, partition_name, versions, row_count, size, checksum, layout, {}, generation, sortings "
               "from table_files where retired_at is null and table_name = ? {} order by partition_name, path",
               with_blocks ? "blocks" : "'[]'", condition),
           table.name(), parameters...)) {
    files.push_back({path, {&table, partition}, versions, rows, size, checksum, layout, {}, generation, sortings});
    for (const auto& block : Json::parse(blocks))
      files.back().blocks.emplace_back(block.at(0), Box::from_json(block.at(1)));
  }
  return files;
}

}  // namespace

std::vector<TableFile> live_files(Connection& db, const Table& table, bool with_blocks, Generation changed_after) {
  return files_where(db, table, with_blocks, "and generation > ?", changed_after);
}

std::vector<TableFile> live_files(Connection& db, const PartitionId& partition, bool with_blocks) {
  return files_where(db, *partition.table, with_blocks, "and partition_name = ?", partition.name);
}

std::vector<string> current_paths(Connection& db, const Table& table) {
  auto paths =
      db.column<string>("select path from table_files where retired_at is null and table_name = ? and versions = ?",
                        table.name(), Versions::current);
  std::ranges::sort(paths);  // a database may collate otherwise
  return paths;
}

std::vector<PartitionId> partitions_of(Connection& db, const Table& table) {
  std::vector<PartitionId> partitions;
  for (auto& name : db.column<string>(
           "select distinct partition_name from table_files where retired_at is null and table_name = ? order by 1",
           table.name())) {
    partitions.emplace_back(&table, std::move(name));
  }
  return partitions;
}

bool is_live(Connection& db, const string& path) {
  return db.value<int>("select 1 from table_files where path = ? and retired_at is null", path).has_value();
}

bool is_listed(Connection& db, const string& path) {
  return db.value<int>("select 1 from table_files where path = ?", path).has_value();
}

void add_file(Connection& db, const TableFile& file) {
  Json blocks = Json::array();
  for (const auto& block : file.blocks) blocks.push_back(Json::array({block.rows, block.box.to_json()}));
  db.execute("insert into table_files values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, null)", file.path,
             file.partition.table->name(), file.partition.name, file.versions, file.rows, file.size, file.checksum,
             file.layout, to_text(blocks), file.generation, file.sortings);
}

void retire_file(Connection& db, const string& path) {
  db.execute("update table_files set retired_at = ? where path = ?", wall_clock(), path);
}

void add_manifest(Connection& db, const Manifest& manifest) {
  Json captures = Json::array();
  for (const Instant capture : manifest.captures) captures.push_back(to_micros(capture));
  db.execute("insert into write_manifests values (?, ?, ?, ?, ?, ?, ?, ?, ?)", manifest.id, manifest.run_id,
             manifest.kind, manifest.parser_version, to_text(captures), to_text(manifest.staged_files),
             to_text(manifest.added_files), to_text(manifest.removed_files), wall_clock());
}

std::optional<Manifest> find_manifest(Connection& db, Generation id) {
  const auto found = db.select<string, string, int, string, string, string, string>(
      "select run_id, kind, parser_version, captures, staged_files, added_files, removed_files from write_manifests "
      "where manifest_id = ?",
      id);
  if (found.empty()) return {};
  const auto& [run_id, kind, parser_version, captures, staged, added, removed] = found.front();
  const auto names = [](const string& list) { return Json::parse(list).get<std::vector<string>>(); };
  Manifest manifest{id, run_id, kind, parser_version, {}, names(staged), names(added), names(removed)};
  for (const auto& capture : Json::parse(captures)) manifest.captures.push_back(from_micros(capture));
  return manifest;
}

}  // namespace catalog
}  // namespace headwater
