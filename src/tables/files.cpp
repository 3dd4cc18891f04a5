#include "tables/files.h"

#include <map>
#include <numeric>
#include <ranges>
#include <set>

#include "base/hash.h"
#include "base/retry.h"
#include "base/strings.h"

namespace headwater {
namespace {

// A merge reads whole row groups, so these bound the cost of a small change.
constexpr std::size_t fewest_group_rows = 4096;
constexpr std::size_t most_group_rows = 65'536;
constexpr std::size_t most_group_bytes = 16 << 20;
constexpr std::size_t most_mixed_group_bytes = 1 << 20;
// Smaller files come from polls, and the next poll or a compaction soon reads them.
constexpr std::size_t least_uncached_bytes = 256 << 10;

}  // namespace

std::unique_ptr<ParquetDecoder> open_table_file(const Storage& files, const TableFile& file) {
  const auto damaged = [&](std::string_view how) {
    return Error(ErrorKind::damaged, "{} {}", file.path, how)
        .with_hint("`headwater verify --repair` derives it from raw again");
  };
  if (!files.is_remote() && !files.exists(file.path)) throw damaged("is missing");
  return files.doubting_cache(file.path, [&] {
    const File opened = files.open_cached(file.path);
    Bytes bytes = opened.map(0, opened.size());
    if (quick_hash(bytes.view()) != file.checksum) throw damaged("does not match its checksum");
    return std::make_unique<ParquetDecoder>(std::move(bytes));
  });
}

std::optional<Instant> Staging::writer_of(std::string_view path) {
  const auto name = path.substr(path.rfind('/') + 1);
  if (!name.ends_with(".parquet")) return {};
  return parse_number(name.substr(0, name.find('-'))).transform(from_micros);
}

std::string Staging::put(std::string_view bytes) {
  return with_retries([&] {
    auto path = fmt::format("{}/{}-{:05}.parquet", folder_of(run_.id), to_micros(run_.started_at), serial_++);
    const File file = files_.create(path, File::Mode::replace);
    file.write(0, bytes);
    file.sync();
    if (bytes.size() >= least_uncached_bytes) file.uncache();
    return path;
  });
}

std::vector<std::string> Staging::publish(std::vector<TableFile>& staged) {
  // The staged files are on this machine, so the sweeps of others need a sign that this run may leave strays.
  if (files_.is_remote() && !staged.empty()) {
    const std::scoped_lock lock(mutex_);
    if (!has_published_) files_.put(folder_of(run_.id) + "/publishing", "");
    has_published_ = true;
  }
  std::vector<std::string> former;
  std::map<PartitionId, std::string> one_of_each;
  for (auto& file : staged) {
    const auto& [table, partition] = file.partition;
    auto path = fmt::format("store/{}/{}/{}", table->name(), partition, Path(file.path).filename().string());
    files_.move(file.path, path);
    one_of_each[file.partition] = path;
    former.push_back(std::exchange(file.path, std::move(path)));
  }
  for (const auto& [partition, path] : one_of_each) files_.sync_folder_of(path);
  return former;
}

bool Staging::is_due(Duration pause) {
  const std::scoped_lock lock(mutex_);
  const auto now = std::chrono::steady_clock::now();
  if (now - last_due_ < pause) return false;
  last_due_ = now;
  return true;
}

FileWriter::FileWriter(PartitionId partition, Versions versions, Staging& staging, std::int64_t file_bytes)
    : partition_(std::move(partition)),
      versions_(versions),
      staging_(staging),
      file_bytes_(file_bytes),
      gathered_(partition_.table->columns(versions)) {}

void FileWriter::add(const Rows& sorted) {
  if (sorted.size() >= fewest_group_rows || sorted.bytes() >= most_group_bytes / 4) {
    write(sorted);
    return;
  }
  gathered_.append(sorted);
  if (gathered_.size() + fewest_group_rows > most_group_rows || gathered_.bytes() >= most_group_bytes) write_gathered();
}

void FileWriter::write_gathered() {
  if (gathered_.empty()) return;
  const Rows rows = std::exchange(gathered_, Rows(gathered_.columns()));
  rows.keys_ascend() ? write(rows) : add_in_small_groups(rows, rows.key_order());
}

void FileWriter::add_in_small_groups(const Rows& rows, std::span<const RowIndex> order) {
  if (order.empty()) return;
  const auto groups = std::min(order.size(), 1 + (rows.bytes() * order.size() / rows.size() / most_mixed_group_bytes));
  for (const auto chunk : order | std::views::chunk((order.size() + groups - 1) / groups))
    write_group(rows.take(chunk));
}

void FileWriter::write(const Rows& sorted) {
  const auto groups =
      std::min(sorted.size(), 1 + std::max(sorted.size() / most_group_rows, sorted.bytes() / (2 * most_group_bytes)));
  if (groups == 1) {
    write_group(sorted);
    return;
  }
  const RowList all = sorted.all();
  for (const auto chunk : all | std::views::chunk((all.size() + groups - 1) / groups)) write_group(sorted.take(chunk));
}

void FileWriter::write_group(const Rows& sorted) {
  if (!encoder_) encoder_.emplace(*partition_.table, versions_);
  encoder_->add_row_group(sorted);
  blocks_.emplace_back(sorted.size(), Box::around(sorted));
  if (encoder_->size() >= file_bytes_) close_file();
}

void FileWriter::close_file() {
  if (!encoder_) return;
  const auto bytes = encoder_->finish();
  TableFile file{staging_.put(bytes),
                 partition_,
                 versions_,
                 0,
                 std::ssize(bytes),
                 quick_hash(bytes),
                 partition_.table->layout(),
                 std::exchange(blocks_, {})};
  for (const auto& block : file.blocks) file.rows += static_cast<std::int64_t>(block.rows);
  files_.push_back(std::move(file));
  encoder_.reset();
}

std::vector<TableFile> FileWriter::finish() {
  write_gathered();
  close_file();
  return std::exchange(files_, {});
}

}  // namespace headwater
