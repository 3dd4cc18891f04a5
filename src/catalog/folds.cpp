#include "catalog/folds.h"

#include <algorithm>
#include <limits>
#include <tuple>
#include <utility>

namespace headwater {

using std::string, std::int64_t;

void add_to(Footprint& footprint, const std::vector<Extent>& extents) {
  for (const auto& extent : extents) {
    auto& region = footprint[extent.partition];
    if (std::ranges::none_of(region, [&](const Box& box) { return box.contains(extent.box); }))
      region.push_back(extent.box);
  }
}

bool overlaps(const Footprint& footprint, const std::vector<Extent>& extents) {
  return std::ranges::any_of(extents, [&](const Extent& extent) {
    const auto found = footprint.find(extent.partition);
    return found != footprint.end() && overlaps(found->second, extent.box);
  });
}

namespace catalog {
namespace {

template <class... Parameters>
std::vector<FoldRecord> folds_where(Connection& db, std::string_view condition, const Parameters&... parameters) {
  std::vector<FoldRecord> folds;
  for (auto& [capture, part, source, job, payload, version, settings, cause, error, settlements, manifest, added,
              changed, removed, unchanged] :
       db.select<Instant, std::size_t, string, string, string, int, string, Maybe<ErrorKind>, Maybe<string>, string,
                 Generation, int64_t, int64_t, int64_t, int64_t>(fmt::format("select * from folds where {}", condition),
                                                                 parameters...)) {
    const auto flaw = cause ? Maybe<Flaw>({*cause, error.value_or("")}) : std::nullopt;
    folds.push_back({{capture, part},
                     {source, job},
                     payload,
                     version,
                     settings,
                     flaw,
                     Json::parse(settlements).template get<Settlements>(),
                     manifest,
                     {added, changed, removed, unchanged}});
  }
  return folds;
}

// `condition` picks the index. The boxes themselves are compared here, since SQL knows only their rough bounds.
template <class... Parameters>
void add_overlapping(Connection& db, std::vector<Extent>& found, const Footprint::value_type& place,
                     std::string_view condition, const Parameters&... parameters) {
  const auto& [partition, region] = place;
  for (const auto& [text, is_scope, capture, part] : db.select<string, bool, Instant, std::size_t>(
           fmt::format(
               "select box, is_scope, capture_id, part from extents where table_name = ? and partition_name = ? and {}",
               condition),
           partition.table->name(), partition.name, parameters...)) {
    Box box = Box::from_json(Json::parse(text));
    if (overlaps(region, box)) found.emplace_back(partition, std::move(box), is_scope, PieceId{capture, part});
  }
}

// Every poll declares its scope again, and only the first time counts. So each page goes on after the last one's box.
void add_first_scopes(Connection& db, std::vector<Extent>& found, const Footprint::value_type& place, int64_t low,
                      int64_t high) {
  constexpr std::size_t page_size = 100;
  const auto& [partition, region] = place;
  std::tuple last(low, std::numeric_limits<int64_t>::min(), string());
  for (std::size_t got = page_size; got == page_size;) {
    const auto page = db.select<int64_t, int64_t, string, Instant, std::size_t>(
        "select high, low, box, capture_id, part from extents where table_name = ? and partition_name = ? "
        "and is_scope = 1 and (high, low, box) > (?, ?, ?) and low <= ? order by high, low, box, capture_id limit ?",
        partition.table->name(), partition.name, std::get<0>(last), std::get<1>(last), std::get<2>(last), high,
        page_size);
    got = page.size();
    for (const auto& [its_high, its_low, text, capture, part] : page) {
      if (const std::tuple next(its_high, its_low, text); std::exchange(last, next) == next) continue;
      Box box = Box::from_json(Json::parse(text));
      if (overlaps(region, box)) found.emplace_back(partition, std::move(box), true, PieceId{capture, part});
    }
  }
}

}  // namespace

void put_fold(Connection& db, const FoldRecord& fold, const std::vector<Extent>& extents) {
  const auto& [capture, part] = fold.piece;
  if (db.execute("delete from folds where capture_id = ? and part = ?", capture, part) > 0) {
    db.execute("delete from extents where capture_id = ? and part = ?", capture, part);
  }
  db.execute("insert into folds values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", capture, part, fold.of.source,
             fold.of.job, fold.payload, fold.parser_version, fold.settings,
             fold.flaw.transform([](const Flaw& flaw) { return flaw.cause; }),
             fold.flaw.transform([](const Flaw& flaw) { return flaw.detail; }), to_text(fold.settlements),
             fold.manifest, fold.rows.added, fold.rows.changed, fold.rows.removed, fold.rows.unchanged);
  for (const auto& extent : extents) {
    const Table& table = *extent.partition.table;
    const auto [low, high] = extent.box.rough_bounds(table.locator());
    db.execute("insert into extents values (?, ?, ?, ?, ?, ?, ?, ?, ?)", table.name(), extent.partition.name, capture,
               part, fold.manifest, low, high, extent.is_scope, to_text(extent.box.to_json()));
  }
}

void forget_folds(Connection& db, Instant capture) {
  db.execute("delete from folds where capture_id = ?", capture);
  db.execute("delete from extents where capture_id = ?", capture);
}

std::vector<FoldRecord> folds_of(Connection& db, Instant capture) {
  return folds_where(db, "capture_id = ? order by part", capture);
}

bool is_folded(Connection& db, const PieceId& piece) {
  return db.value<int>("select 1 from folds where capture_id = ? and part = ?", piece.capture, piece.part).has_value();
}

std::vector<PieceId> pieces_with_payload(Connection& db, const string& payload) {
  return db.select_as<PieceId, Instant, std::size_t>(
      "select capture_id, part from folds where payload = ? order by 1, 2", payload);
}

std::optional<FoldRecord> last_fold_of_payload(Connection& db, const string& payload, Instant before) {
  auto folds = folds_where(db, "payload = ? and capture_id < ? order by capture_id desc limit 1", payload, before);
  return folds.empty() ? std::nullopt : std::optional(std::move(folds.front()));
}

int64_t count_older_parser(Connection& db, const JobId& of, int parser_version) {
  return db
      .column<int64_t>(
          "select count(distinct capture_id) from folds join captures using (capture_id) "
          "where folds.source = ? and folds.job = ? and parser_version < ? and kept is null",
          of.source, of.job, parser_version)
      .front();
}

std::vector<Extent> extents_of(Connection& db, const PieceId& piece, std::span<const Table* const> tables) {
  std::vector<Extent> extents;
  for (const auto& [name, partition, box, is_scope] : db.select<string, string, string, bool>(
           "select table_name, partition_name, box, is_scope from extents where capture_id = ? and part = ?",
           piece.capture, piece.part)) {
    const auto table = std::ranges::find(tables, name, &Table::name);
    if (table != tables.end())
      extents.emplace_back(PartitionId{*table, partition}, Box::from_json(Json::parse(box)), is_scope, piece);
  }
  return extents;
}

std::vector<Extent> extents_within(Connection& db, const Footprint& footprint, bool only_scopes) {
  std::vector<Extent> found;
  for (const auto& place : footprint) {
    const auto [low, high] = hull(place.second).rough_bounds(place.first.table->locator());
    only_scopes ? add_first_scopes(db, found, place, low, high)
                : add_overlapping(db, found, place, "high >= ? and low <= ?", low, high);
  }
  return found;
}

std::vector<Extent> extents_after(Connection& db, const Footprint& footprint, Instant capture) {
  std::vector<Extent> found;
  for (const auto& place : footprint) {
    const auto [low, high] = hull(place.second).rough_bounds(place.first.table->locator());
    add_overlapping(db, found, place, "capture_id > ? and high + 0 >= ? and low <= ?", capture, low, high);
  }
  return found;
}

std::vector<Extent> extents_since(Connection& db, const Footprint& footprint, Generation generation) {
  std::vector<Extent> found;
  for (const auto& place : footprint) add_overlapping(db, found, place, "generation > ?", generation);
  return found;
}

void touch_extents(Connection& db, const PieceId& piece, Generation generation) {
  db.execute("update extents set generation = ? where capture_id = ? and part = ?", generation, piece.capture,
             piece.part);
}

}  // namespace catalog
}  // namespace headwater
