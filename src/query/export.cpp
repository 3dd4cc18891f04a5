#include "query/export.h"

#include <unistd.h>

#include "tables/block_set.h"

namespace headwater {
namespace {

namespace fs = std::filesystem;

void link_or_copy(const Storage& storage, const std::string& name, const Path& to) {
  if (storage.is_remote()) return File(to, File::Mode::replace).write(0, FileBody(storage.open_cached(name)));
  const Path from = storage.root() / name;
  // A link shares the store's bytes, so nothing should write through it.
  std::error_code failed;
  fs::permissions(from, fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write,
                  fs::perm_options::remove, failed);
  fs::create_hard_link(from, to, failed);
  if (failed) fs::copy_file(from, to, failed);  // another file system
  if (failed) throw io_error("export", from, failed);
}

// Returns the number of rows written.
std::int64_t encode_rows_at(const Storage& storage, const TableFile& file, Instant time, ParquetEncoder& encoder) {
  const Table& table = *file.partition.table;
  BlockSet set(storage, file.partition, file.versions, {file});
  std::int64_t written = 0;
  for (auto* block : set.blocks()) {
    const SharedRows rows = set.rows(*block);
    RowList known = rows->all();
    std::erase_if(known, [&](RowIndex row) {
      return (*rows)[table.known_from()].word(row) > to_micros(time) ||
             (file.versions == Versions::closed && (*rows)[table.known_to()].word(row) <= to_micros(time));
    });
    Rows current(table.columns());
    current.append(*rows, known);
    if (!current.empty()) encoder.add_row_group(current);
    written += std::ssize(known);
  }
  return written;
}

Exported fill(const Workspace& workspace, const Table& table, const Path& folder, std::optional<Instant> as_of) {
  const auto [files, time] = workspace.catalog().read([&](Connection& db) {
    return std::pair(catalog::live_files(db, table), as_of ? catalog::last_stamp_by(db, *as_of) : never);
  });
  Exported exported;
  const auto next_path = [&](std::string_view partition) {
    return folder / fmt::format("{}-{:05}.parquet", partition, exported.files++);
  };
  for (const auto& file : files) {
    workspace.interrupt.check();
    if (!as_of && file.versions == Versions::closed) continue;
    if (!as_of && file.layout == table.layout()) {
      open_table_file(workspace.files(), file);  // so that damage is not passed on
      link_or_copy(workspace.files(), file.path, next_path(file.partition.name));
      exported.rows += file.rows;
      continue;
    }
    ParquetEncoder encoder(table, Versions::current);
    const auto rows = encode_rows_at(workspace.files(), file, time, encoder);
    if (rows > 0) replace_file(next_path(file.partition.name), encoder.finish());
    exported.rows += rows;
  }
  // So that readers still find the schema.
  if (exported.files == 0) replace_file(next_path("empty"), ParquetEncoder(table, Versions::current).finish());
  return exported;
}

}  // namespace

Exported export_table(const Workspace& workspace, const Table& table, const Path& folder,
                      std::optional<Instant> as_of) {
  if (fs::exists(folder) && !(fs::is_directory(folder) && fs::is_empty(folder))) {
    throw Error(ErrorKind::usage, "{} is not an empty folder", folder.string())
        .with_hint("export into a new one: changing a folder under its readers can double or lose rows");
  }
  const Path aside = folder.parent_path() / fmt::format(".{}.{}.tmp", folder.filename().string(), getpid());
  fs::create_directories(aside);
  try {
    const Exported exported = fill(workspace, table, aside, as_of);
    fs::rename(aside, folder);
    return exported;
  } catch (...) {
    fs::remove_all(aside);
    throw;
  }
}

}  // namespace headwater
