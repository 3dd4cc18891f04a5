#include "pipeline/kept.h"

#include <list>

#include "base/hash.h"

namespace headwater {
namespace {

using std::string;

constexpr std::size_t most_groups = 256;  // of a file, whose footer is read whole to get at any one

// An empty file stands where keep_rows has removed one, which tells that from a loss.
bool was_dropped(const Storage& files, const string& path) { return files.size(path) == 0; }

class KeptWriter {
 public:
  KeptWriter(const Workspace& workspace, const LogName& day) : workspace_(workspace), folder_(day.folder()) {}

  void add_capture(Connection& db, Instant capture) {
    Json& parts = parts_[capture] = Json::array();
    for (const auto& fold : catalog::folds_of(db, capture)) {
      Json part = {{"settlements", fold.settlements}, {"extents", Json::array()}, {"groups", Json::array()}};
      if (fold.flaw) part["flaw"] = *fold.flaw;
      part["had_rows"] = fold.rows.written() + fold.rows.unchanged > 0;
      for (const auto& extent : catalog::extents_of(db, fold.piece, workspace_.tables)) {
        part["extents"].push_back(
            {extent.partition.table->name(), extent.partition.name, extent.box.to_json(), extent.is_scope});
        extents_[extent.partition][capture].push_back(extent);
      }
      parts.push_back(std::move(part));
    }
  }

  void save_versions(const PartitionId& partition, const std::vector<TableFile>& files) {
    Region region;
    for (const auto& [capture, extents] : extents_[partition])
      region.append_range(extents | std::views::transform(&Extent::box));
    for (const Versions versions : {Versions::current, Versions::closed}) {
      BlockSet set(workspace_.files(), partition, versions, files);
      for (auto* block : set.blocks({hull(region)})) {
        const SharedRows rows = set.rows(*block);
        save(partition, *rows, partition.table->known_from(), "opened");
        if (versions == Versions::closed) save(partition, *rows, partition.table->known_to(), "closed");
      }
    }
    close_file();
  }

  [[nodiscard]] auto partitions() const { return extents_ | std::views::keys | std::ranges::to<std::vector>(); }

  [[nodiscard]] string index() const {
    string lines;
    for (const auto& [capture, parts] : parts_) lines += to_line({{"id", to_micros(capture)}, {"parts", parts}});
    return lines;
  }

 private:
  // A row group for each piece that `column` names.
  void save(const PartitionId& partition, const Rows& rows, std::size_t column, std::string_view what) {
    std::map<PieceId, RowList> by_piece;
    const auto& captures = extents_[partition];
    for (RowIndex row = 0; row < rows.size(); ++row) {
      const auto capture = captures.find(from_micros(rows[column].word(row)));
      if (capture == captures.end()) continue;
      const auto& extents = capture->second;
      const auto extent = std::ranges::find_if(extents, [&](const Extent& one) { return one.box.contains(rows, row); });
      by_piece[(extent == extents.end() ? extents.front() : *extent).piece].push_back(row);
    }
    const Table& table = *partition.table;
    for (const auto& [piece, list] : by_piece) {
      Rows saved(table.columns());
      saved.append(rows, list);
      if (!encoder_) encoder_.emplace(table, Versions::current);
      encoder_->add_row_group(saved);
      newest_ = std::max(newest_, newest_age(table, saved));
      groups_.emplace_back(piece, Json{{"table", table.name()},
                                       {"partition", partition.name},
                                       {"versions", what},
                                       {"row_group", groups_.size()}});
      if (encoder_->size() > 16 * megabyte || groups_.size() == most_groups) close_file();
    }
  }

  void close_file() {
    if (!encoder_) return;
    const auto bytes = encoder_->finish();
    const auto name = fmt::format("kept-{}.parquet", files_written_++);
    workspace_.files().put(folder_ + "/" + name, bytes);
    for (auto& [piece, group] : std::exchange(groups_, {})) {
      group.update({{"file", name}, {"checksum", quick_hash(bytes)}, {"newest", to_micros(newest_)}});
      parts_[piece.capture].at(piece.part)["groups"].push_back(std::move(group));
    }
    encoder_.reset();
    newest_ = {};
  }

  const Workspace& workspace_;
  string folder_;
  std::map<Instant, Json> parts_;
  std::map<PartitionId, std::map<Instant, std::vector<Extent>>> extents_;
  std::optional<ParquetEncoder> encoder_;
  std::vector<std::pair<PieceId, Json>> groups_;  // of the open file
  Instant newest_;
  int files_written_ = 0;
};

// Each kept file of a day, with any one of the index's entries for it.
std::map<string, Json> kept_files(const Storage& files, const LogName& day) {
  std::map<string, Json> found;
  read_sidecar(files.open(day.kept_index()), 0, [&](const SidecarLine& line) {
    if (!line.record) throw Error(ErrorKind::damaged, "{} is damaged at byte {}", day.kept_index(), line.offset);
    for (const auto& part : line.record->at("parts")) {
      for (const auto& group : part.at("groups"))
        found.try_emplace(day.folder() + "/" + group.at("file").get<string>(), group);
    }
  });
  return found;
}

std::unique_ptr<ParquetDecoder> open_kept(const Storage& files, const string& path, const Json& group) {
  try {
    return open_table_file(files, {.path = path, .checksum = group.at("checksum")});
  } catch (const Error& error) {
    if (files.is_outage(error)) throw;
    throw error.with_hint("it holds rows whose raw was pruned, so only a backup can bring it back");
  }
}

// Pieces come in the order in which they were saved, so one after another wants the same few files. Valid until the
// thread's next call.
const ParquetDecoder& recently_opened(const Storage& files, const string& path, const Json& group) {
  using Opened = std::pair<string, std::unique_ptr<ParquetDecoder>>;
  constexpr std::size_t most_open = 8;
  thread_local std::list<Opened> recent;
  const auto name = path + group.at("checksum").dump();
  if (const auto known = std::ranges::find(recent, name, &Opened::first); known != recent.end()) return *known->second;
  if (recent.size() == most_open) recent.pop_front();
  return *recent.emplace_back(name, open_kept(files, path, group)).second;
}

}  // namespace

void write_kept(const Workspace& workspace, const LogName& day, const std::vector<Instant>& captures) {
  for (const auto& name : workspace.files().list(day.folder())) {
    if (name.starts_with("kept")) workspace.files().remove(day.folder() + "/" + name);  // from a prune that crashed
  }
  KeptWriter writer(workspace, day);
  for (const Instant capture : captures)
    workspace.catalog().read([&](Connection& db) { writer.add_capture(db, capture); });
  for (const auto& partition : writer.partitions()) {
    writer.save_versions(partition,
                         workspace.catalog().read([&](Connection& db) { return catalog::live_files(db, partition); }));
  }
  workspace.files().put(day.kept_index(), writer.index());
}

void read_kept(const Workspace& workspace, Parsed& parsed) {
  const Json& kept =
      parsed.piece.of->kept.value();  // NOLINT(bugprone-unchecked-optional-access): the caller has looked
  const Json& part = kept.at("parts").at(parsed.piece.part);
  parsed.settlements = part.at("settlements").get<Settlements>();
  parsed.flaw = part.contains("flaw") ? Maybe<Flaw>(part["flaw"].get<Flaw>()) : std::nullopt;
  for (std::size_t unit = 0; part.at("had_rows") && unit < parsed.piece.of->seal.task.units.size(); ++unit) {
    parsed.settlements.try_emplace(unit);
  }
  for (const auto& extent : part.at("extents")) {
    const PartitionId partition{&workspace.table(extent.at(0).get<string>()), extent.at(1)};
    const auto& added =
        parsed.extents.emplace_back(partition, Box::from_json(extent.at(2)), extent.at(3), parsed.piece.id());
    if (added.is_scope) parsed.slices.push_back({partition, Rows(partition.table->columns()), {added.box}});
  }

  for (const auto& group : part.at("groups")) {
    const auto path = kept.at("folder").get<string>() + "/" + group.at("file").get<string>();
    if (was_dropped(workspace.files(), path)) continue;
    const ParquetDecoder& decoder = recently_opened(workspace.files(), path, group);
    const PartitionId partition{&workspace.table(group.at("table").get<string>()), group.at("partition")};
    parsed.slices.push_back(
        {.partition = partition,
         .rows = decoder.read(group.at("row_group"), partition.table->columns()),
         .mode = group.at("versions") == "opened" ? Slice::Mode::restore : Slice::Mode::close_listed});
  }
  // Opening comes first, so that a version which was replaced counts as changed and not as removed.
  std::ranges::stable_sort(parsed.slices, {}, &Slice::mode);
}

std::int64_t drop_kept_before(const Storage& files, const LogName& day, Instant floor) {
  std::int64_t freed = 0;
  for (const auto& [path, group] : kept_files(files, day)) {
    if (from_micros(group.at("newest")) >= floor || was_dropped(files, path)) continue;
    freed += files.size(path).value_or(0);
    files.put(path, "");
  }
  return freed;
}

std::vector<string> check_kept(const Storage& files, const LogName& day) {
  try {
    for (const auto& [path, group] : kept_files(files, day)) {
      if (was_dropped(files, path)) continue;
      files.refresh(path);
      open_kept(files, path, group);
    }
    return {};
  } catch (const Error& error) {
    if (files.is_outage(error)) throw;
    return {error.what()};
  }
}

}  // namespace headwater
