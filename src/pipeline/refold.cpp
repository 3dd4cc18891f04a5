#include "pipeline/refold.h"

#include "pipeline/commit.h"
#include "pipeline/compact.h"
#include "pipeline/fold.h"
#include "pipeline/settle.h"

namespace headwater {
namespace {

// Beyond this, the new versions go to staged files and not to memory.
constexpr std::size_t most_bytes_in_memory = 32 << 20;

// Drops the rows of `set` that lie in `region`.
void drop_region(BlockSet& set, const Region& region) {
  for (auto* block : set.blocks(region)) set.drop(*block, rows_within(region, *set.keys(*block), block->box()));
}

// One attempt, against one snapshot of the catalog.
class Refold {
 public:
  Refold(Run& run, const Seeds& seeds, const Rulings& rulings, Footprint region)
      : run_(run), workspace_(run.workspace()), seeds_(seeds), rulings_(rulings), region_(std::move(region)) {}

  // False if the seeds turned out to touch keys of other captures that were not expected: then start over.
  bool fold() {
    const auto members = find_members();
    std::shared_ptr<const Sealed> sealed;
    for (const auto& [id, is_seed] : members) {
      run_.workspace().interrupt.check();
      if (!sealed || sealed->seal.id != id.capture) sealed = load_sealed(workspace_, id.capture);
      const bool whole = is_seed && anew_.contains(id.capture);
      for (auto part = id.part; part < (whole ? sealed->parts : std::min(id.part + 1, sealed->parts)); ++part) {
        apply(parse_piece(workspace_, {sealed, part}, rulings_), is_seed);
      }
    }
    Footprint fresh;
    for (const auto& [parsed, is_seed] : folded_) {
      for (const auto& extent : is_seed ? parsed.extents : std::vector<Extent>()) {
        const auto holds_it = [&](const Box& box) { return box.contains(extent.box); };
        if (std::ranges::none_of(region_[extent.partition], holds_it)) add_to(fresh, {extent});
      }
    }
    for (const auto& [partition, boxes] : fresh) region_[partition].append_range(boxes);
    const auto met = workspace_.catalog().read([&](Connection& db) { return catalog::extents_within(db, fresh); });
    return std::ranges::all_of(met, [&](const Extent& extent) { return is_seed(extent.piece); });
  }

  [[nodiscard]] const Footprint& region() const { return region_; }

  Difference compare() {
    Difference total;
    for (const auto& [partition, region] : region_) {
      const auto files = workspace_.catalog().read([&](Connection& db) { return catalog::live_files(db, partition); });
      Difference difference{.identical = !seeds_.files_are_damaged};
      for (BlockSet* fresh : {&shadow(partition).current(), &shadow(partition).closed()}) {
        BlockSet stored(workspace_.files(), partition, fresh->versions(), files);
        if (!seeds_.files_are_damaged) difference.add(compare_versions(stored, *fresh, region));
      }
      if (!difference.identical) differing_[partition] = files;
      total.add(difference);
    }
    return total;
  }

  void commit_result(const Tally& rows) {
    Commit swap{.kind = run_.record().kind};
    std::vector<std::size_t> fresh_files;  // positions among those added
    for (const auto& [partition, files] : differing_) {
      for (BlockSet* fresh : {&shadow(partition).current(), &shadow(partition).closed()}) {
        swap.files.add(remove_stored(partition, fresh->versions(), files));
        fresh->write(run_.staging());
        for (auto& file : fresh->files()) {
          fresh_files.push_back(swap.files.added.size());
          swap.files.added.push_back(std::move(file));
        }
      }
    }
    for (const auto& [parsed, is_seed] : folded_) swap.captures.push_back(parsed.piece.id().capture);
    swap.copy_rows = [&](const Table& table, const PostgresCopy& copy) {
      for (const auto& [partition, files] : differing_) {
        if (partition.table == &table) copy.erase(partition, region_.at(partition));
      }
      for (const std::size_t position : fresh_files) {
        const TableFile& file = swap.files.added[position];
        if (file.partition.table == &table) copy.insert(workspace_.files(), file);
      }
    };
    swap.record = [&](Connection& db, catalog::Generation generation) { record(db, generation, rows); };
    commit(run_, swap);
    for (const auto& [parsed, is_seed] : folded_) {
      if (is_seed) report(run_, parsed, rulings_);
      if (parsed.flaw && were_good_.contains(parsed.piece.id())) {
        run_.add_problem(fmt::format("{} is now refused: {}", parsed.piece.of->seal.task.label(), parsed.flaw->detail),
                         false);
      }
    }
  }

 private:
  [[nodiscard]] bool is_seed(const PieceId& id) const { return anew_.contains(id.capture) || unfolded_.contains(id); }

  // In fetch order, each with whether it is a seed. A capture to be parsed anew is listed by its first part alone.
  std::map<PieceId, bool> find_members() {
    return workspace_.catalog().read([&](Connection& db) {
      generation_ = catalog::current_generation(db);
      std::map<PieceId, bool> members;
      for (const auto& id : seeds_.pieces) {
        if (!catalog::is_folded(db, id)) members[*unfolded_.insert(id).first] = true;
      }
      for (const Instant capture : seeds_.captures) {
        members[{*anew_.insert(capture).first, 0}] = true;
        for (const auto& fold : catalog::folds_of(db, capture)) {
          add_to(region_, catalog::extents_of(db, fold.piece, workspace_.tables));
          if (!fold.flaw) were_good_.insert(fold.piece);
        }
      }
      for (const auto& extent : catalog::extents_within(db, region_)) {
        if (!is_seed(extent.piece)) members[extent.piece] = false;
      }
      return members;
    });
  }

  PartitionMerge& shadow(const PartitionId& partition) {
    return shadows_
        .try_emplace(partition, workspace_.files(), partition, std::vector<TableFile>(), std::vector<Extent>())
        .first->second;
  }

  void apply(Parsed parsed, bool is_seed) {
    // Going on would drop rows that the tables still have, and that raw can no longer give.
    if (parsed.flaw && parsed.flaw->cause == ErrorKind::damaged) {
      throw Error(ErrorKind::damaged, "{}", parsed.flaw->detail)
          .with_hint("the tables are as they were; run `headwater verify --repair`");
    }
    if (parsed.flaw && !is_seed) {
      throw Error(ErrorKind::terminal, "{} was loaded once, but today's parser refuses it: {}",
                  parsed.piece.of->seal.task.label(), parsed.flaw->detail)
          .with_hint("run `headwater replay` over all days first");
    }
    for (auto& slice : std::exchange(parsed.slices, {})) {
      if (!is_seed && !region_.contains(slice.partition)) continue;
      if (!is_seed && !slice.rows.empty())
        keep_rows(slice, rows_within(region_[slice.partition], slice.rows, Box::around(slice.rows)));
      PartitionMerge& merge = shadow(slice.partition);
      parsed.rows += merge.apply(std::move(slice), parsed.piece.id().capture);
    }
    folded_.emplace_back(std::move(parsed), is_seed);

    std::size_t in_memory = 0;
    for (auto& [partition, merge] : shadows_) in_memory += merge.current().added_bytes() + merge.closed().added_bytes();
    for (auto& [partition, merge] : shadows_) {
      if (in_memory <= most_bytes_in_memory) break;
      merge.current().write(run_.staging());
      merge.closed().write(run_.staging());
    }
  }

  FileChanges remove_stored(const PartitionId& partition, Versions versions, const std::vector<TableFile>& files) {
    BlockSet stored(workspace_.files(), partition, versions, files);
    if (!seeds_.files_are_damaged) {
      drop_region(stored, region_.at(partition));
      return stored.write(run_.staging());
    }
    const auto paths = stored.files() | std::views::transform(&TableFile::path) | std::ranges::to<std::vector>();
    return {.replaced = paths, .relied_on = paths};
  }

  void record(Connection& db, catalog::Generation generation, const Tally& rows) {
    const auto is_folded = [&](const PieceId& id) { return catalog::is_folded(db, id); };
    if (std::ranges::any_of(unfolded_, is_folded) || !catalog::extents_since(db, region_, generation_).empty()) {
      throw Error(ErrorKind::conflict, "another commit changed the same keys");
    }
    Settler settler(db, run_, rulings_, generation);
    for (const auto& [parsed, is_seed] : folded_) {
      if (parsed.piece.part == 0 && anew_.contains(parsed.piece.id().capture)) settler.forget(*parsed.piece.of);
      if (parsed.flaw && were_good_.contains(parsed.piece.id())) settler.withdraw_checkpoints(*parsed.piece.of);
    }
    for (const auto& [parsed, is_seed] : folded_) {
      if (is_seed) {
        settler.record(parsed);
      } else {
        catalog::touch_extents(db, parsed.piece.id(), generation);
        settler.settle(*parsed.piece.of);
      }
    }
    catalog::add_to_run(db, run_.record().id, 0, rows, settler.quarantined());
  }

  Run& run_;
  const Workspace& workspace_;
  const Seeds& seeds_;
  const Rulings& rulings_;
  Footprint region_;
  catalog::Generation generation_ = 0;
  std::set<PieceId> unfolded_, were_good_;
  std::set<Instant> anew_;
  std::map<PartitionId, PartitionMerge> shadows_;
  std::vector<std::pair<Parsed, bool>> folded_;
  std::map<PartitionId, std::vector<TableFile>> differing_;  // with the files that were compared
};

Difference fold_and_compare(Run& run, const Seeds& seeds, const Rulings& rulings, bool commit_it) {
  Difference difference;
  Footprint region = seeds.region;
  until_no_conflict([&] {
    Refold attempt(run, seeds, rulings, region);
    const bool complete = attempt.fold();
    region = attempt.region();
    if (!complete) throw Error(ErrorKind::conflict, "the keys to fold again keep growing");
    difference = attempt.compare();
    if (commit_it) attempt.commit_result(difference.rows);
  });
  for (const auto& [partition, boxes] : commit_it ? region : Footprint()) compact(run, partition);
  return difference;
}

}  // namespace

Difference refold(Run& run, const Seeds& seeds, const Rulings& rulings) {
  return fold_and_compare(run, seeds, rulings, true);
}

Difference preview_refold(Run& run, const Seeds& seeds, const Rulings& rulings) {
  return fold_and_compare(run, seeds, rulings, false);
}

}  // namespace headwater
