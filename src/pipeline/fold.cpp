#include "pipeline/fold.h"

#include "pipeline/commit.h"
#include "pipeline/compact.h"
#include "pipeline/refold.h"
#include "pipeline/settle.h"

namespace headwater {
namespace {

// One attempt at a batch, against one snapshot of the catalog.
class BatchFold {
 public:
  BatchFold(Run& run, const Rulings& rulings) : run_(run), workspace_(run.workspace()), rulings_(rulings) {}

  void prepare(const std::vector<Piece>& pieces) {
    workspace_.catalog().read([&](Connection& db) {
      entries_.clear();
      for (const auto& piece : pieces) {
        if (!catalog::is_folded(db, piece.id())) entries_.push_back(as_repeat(db, piece));
      }
    });
    for (auto& entry : entries_) {
      if (!entry.repeats) parse(entry);
      add_to(footprint_, entry.parsed.extents);
    }
  }

  [[nodiscard]] const Footprint& footprint() const { return footprint_; }

  // Returns the pieces that came too late to be merged on top of what is there.
  Seeds merge_and_commit() {
    if (entries_.empty()) return {};
    take_snapshot();
    Seeds late;
    Footprint written;
    std::vector<Parsed> merged;
    for (auto& entry : entries_) {
      if (is_overtaken(entry.parsed, entry.parsed.piece.id().capture)) {
        late.pieces.push_back(entry.parsed.piece.id());
        add_to(late.region, entry.parsed.extents);
        continue;
      }
      if (entry.repeats && (is_overtaken(entry.parsed, *entry.repeats) || overlaps(written, entry.parsed.extents)))
        parse(entry);
      for (auto& slice : std::exchange(entry.parsed.slices, {})) {
        PartitionMerge& merge = merge_into(slice.partition);
        if (entries_.size() == 1) merge.current().read_once();
        entry.parsed.rows += merge.apply(std::move(slice), entry.parsed.piece.id().capture);
      }
      add_to(written, entry.parsed.extents);
      merged.push_back(std::move(entry.parsed));
    }
    if (!merged.empty()) commit_merged(merged, written);
    return late;
  }

  [[nodiscard]] auto changed_partitions() const { return merges_ | std::views::keys | std::ranges::to<std::vector>(); }

 private:
  struct Entry {
    Parsed parsed;
    std::optional<Instant> repeats{};  // an earlier capture of the same bytes, whose result stands in for a parse
  };

  Entry as_repeat(Connection& db, const Piece& piece) const {
    const Sealed& sealed = *piece.of;
    Entry entry{{.piece = piece}};
    if (sealed.parts > 1 || sealed.kept || sealed.seal.flaw) return entry;
    const auto last = catalog::last_fold_of_payload(db, sealed.payload, sealed.seal.id);
    if (!last || last->flaw || last->parser_version != sealed.work.info.parser_version ||
        last->settings != sealed.work.source.settings) {
      return entry;
    }
    entry.repeats = last->piece.capture;
    entry.parsed.extents = catalog::extents_of(db, last->piece, workspace_.tables);
    entry.parsed.settlements = last->settlements;
    entry.parsed.rows.unchanged = last->rows.added + last->rows.changed + last->rows.unchanged;
    return entry;
  }

  void parse(Entry& entry) const { entry = {parse_piece(workspace_, entry.parsed.piece, rulings_)}; }

  void take_snapshot() {
    Instant oldest = never;
    for (const auto& entry : entries_)
      oldest = std::min(oldest, entry.repeats.value_or(entry.parsed.piece.id().capture));
    workspace_.catalog().read([&](Connection& db) {
      generation_ = catalog::current_generation(db);
      later_ = catalog::extents_after(db, footprint_, oldest);
    });
  }

  // Whether a capture after `time` has touched the piece's keys.
  [[nodiscard]] bool is_overtaken(const Parsed& parsed, Instant time) const {
    return std::ranges::any_of(later_, [&](const Extent& theirs) {
      return theirs.piece.capture > time && std::ranges::any_of(parsed.extents, [&](const Extent& ours) {
               return ours.partition == theirs.partition && ours.box.overlaps(theirs.box);
             });
    });
  }

  // The files may be newer than the snapshot. If that matters, the commit finds out.
  PartitionMerge& merge_into(const PartitionId& partition) {
    if (const auto open = merges_.find(partition); open != merges_.end()) return open->second;
    const auto [files, scopes] = workspace_.catalog().read([&](Connection& db) {
      return std::pair(catalog::live_files(db, partition),
                       catalog::extents_within(db, {{partition, footprint_.at(partition)}}, true));
    });
    return merges_.try_emplace(partition, workspace_.files(), partition, files, scopes).first->second;
  }

  void commit_merged(const std::vector<Parsed>& merged, const Footprint& written) {
    Commit batch{.kind = run_.record().kind};
    std::map<PartitionId, std::pair<std::vector<SharedRows>, std::vector<SharedRows>>> opened_and_closed;
    for (auto& [partition, merge] : merges_) {
      if (workspace_.catalog().kind() == "postgresql")
        opened_and_closed[partition] = {merge.current().added(), merge.closed().added()};
      batch.files.add(merge.current().write(run_.staging()));
      batch.files.add(merge.closed().write(run_.staging()));
    }
    for (const auto& parsed : merged) batch.captures.push_back(parsed.piece.id().capture);
    batch.copy_rows = [&](const Table& table, const PostgresCopy& copy) {
      for (const auto& [partition, versions] : opened_and_closed) {
        if (partition.table != &table) continue;
        copy.close(partition, versions.second);
        copy.insert(partition, Versions::current, versions.first);
      }
    };
    batch.record = [&](Connection& db, catalog::Generation generation) {
      const auto is_folded = [&](const Parsed& parsed) { return catalog::is_folded(db, parsed.piece.id()); };
      if (std::ranges::any_of(merged, is_folded) || !catalog::extents_since(db, written, generation_).empty()) {
        throw Error(ErrorKind::conflict, "another commit changed the same keys");
      }
      Settler settler(db, run_, rulings_, generation);
      Tally rows;
      for (const auto& parsed : merged) {
        settler.record(parsed);
        rows += parsed.rows;
      }
      catalog::add_to_run(db, run_.record().id, 0, rows, settler.quarantined());
    };
    commit(run_, batch);
    for (const auto& parsed : merged) report(run_, parsed, rulings_);
  }

  Run& run_;
  const Workspace& workspace_;
  const Rulings& rulings_;
  std::vector<Entry> entries_;
  Footprint footprint_;
  catalog::Generation generation_ = 0;
  std::vector<Extent> later_;
  std::map<PartitionId, PartitionMerge> merges_;
};

}  // namespace

void fold_batch(Run& run, const std::vector<Piece>& pieces, const Rulings& rulings,
                const std::function<void(const Footprint&)>& await_turn) {
  Seeds late;
  std::vector<PartitionId> changed;
  until_no_conflict([&] {
    BatchFold batch(run, rulings);
    batch.prepare(pieces);
    await_turn(batch.footprint());
    late = batch.merge_and_commit();
    changed = batch.changed_partitions();
  });
  if (!late.pieces.empty()) refold(run, late, rulings);
  for (const auto& partition : changed) compact(run, partition);
}

void report(Run& run, const Parsed& parsed, const Rulings& rulings) {
  run.add_findings(parsed.findings);
  const Sealed& sealed = *parsed.piece.of;
  // What was wrong with an old payload is no fault of a replay or a rebuild.
  // A rebuild starts the run log afresh, so within a second its run can have the id of the one that fetched.
  const bool fetched_it = sealed.seal.run_id == run.record().id && run.record().kind != "rebuild";
  if (!fetched_it && run.record().kind != "release") return;
  const auto add = [&](const std::string& member, ErrorKind cause, const std::string& detail) {
    if (rulings.discarded.contains(quarantine_id(sealed, member))) return;
    run.add_problem(fmt::format("{}{}: {}: {}", sealed.seal.task.label(), member.empty() ? "" : " " + member,
                                name_of(cause), detail),
                    cause == ErrorKind::damaged);
  };
  if (parsed.flaw) add(part_name(sealed, parsed.piece.part), parsed.flaw->cause, parsed.flaw->detail);
  for (const auto& rejection : parsed.rejections) add(rejection.member, rejection.cause, rejection.detail);
}

}  // namespace headwater
