#include "catalog/units.h"

#include <fmt/format.h>

#include <set>

#include "catalog/records.h"

namespace headwater {

using std::string, std::int64_t;

template <class... Parameters>
std::vector<UnitRecord> UnitBook::select(std::string_view condition, const Parameters&... parameters) const {
  return db_.select_as<UnitRecord, string, Date, Date, UnitState, string, string, Instant, Instant, string, int64_t,
                       string, int64_t>(
      fmt::format("select unit_key, first_day, last_day, state, detail, cursor, settled_at, owed_again_at, edition, "
                  "attempts, payload, repeats from {} where source = ? and job = ? and {}",
                  table_, condition),
      of_.source, of_.job, parameters...);
}

std::vector<UnitRecord> UnitBook::find(const string& key, Days days) const {
  return select("unit_key = ? and last_day >= ? and first_day <= ? order by last_day", key, days.first, days.last);
}

std::vector<UnitRecord> UnitBook::find(Days days) const {
  return select("last_day >= ? and first_day <= ? order by unit_key, last_day", days.first, days.last);
}

std::map<string, string> UnitBook::cursors() const {
  std::map<string, string> newest;
  for (const auto& record : select("cursor <> '' order by settled_at")) newest[record.key] = record.cursor;
  return newest;
}

std::optional<Days> UnitBook::extent() const {
  const auto [first, last] =
      db_.select<Maybe<Date>, Maybe<Date>>(
             fmt::format("select min(first_day), max(last_day) from {} where source = ? and job = ? and last_day > ?",
                         table_),
             of_.source, of_.job, undated.last)
          .front();
  return first && last ? std::optional(Days{*first, *last}) : std::nullopt;
}

bool UnitBook::empty() const { return select("1 = 1 limit 1").empty(); }

void UnitBook::put(const UnitRecord& record) const {
  erase(record.key, record.days, record.settled_at);
  Days rest = record.days;
  for (const auto& newer : find(record.key, record.days)) {
    insert(record, {rest.first, newer.days.first - one_day});
    rest.first = newer.days.last + one_day;
  }
  insert(record, rest);
}

void UnitBook::erase(const string& key, Days days, Instant settled_by) const {
  for (const auto& old : find(key, days)) {
    if (old.settled_at > settled_by) continue;
    remove(old);
    insert(old, {old.days.first, days.first - one_day});
    insert(old, {days.last + one_day, old.days.last});
  }
}

// Final results that adjoin and agree become one record, so the book grows with the keys and not with the days.
void UnitBook::insert(UnitRecord record, Days days) const {
  if (days.empty()) return;
  if (record.owed_again_at == never && record.attempts == 0 && days != undated) {
    for (const auto& next : find(record.key, {days.first - one_day, days.last + one_day})) {
      if (next.owed_again_at != never || next.days == undated ||
          std::tie(next.state, next.detail, next.cursor, next.edition) !=
              std::tie(record.state, record.detail, record.cursor, record.edition)) {
        continue;
      }
      remove(next);
      days = {std::min(days.first, next.days.first), std::max(days.last, next.days.last)};
      record.settled_at = std::max(record.settled_at, next.settled_at);
    }
  }
  db_.execute(fmt::format("insert into {} values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", table_), of_.source,
              of_.job, record.key, days.first, days.last, record.state, record.detail, record.cursor, record.settled_at,
              record.owed_again_at, record.edition, record.attempts, record.payload, record.repeats);
}

void UnitBook::remove(const UnitRecord& record) const {
  db_.execute(fmt::format("delete from {} where source = ? and job = ? and unit_key = ? and last_day = ?", table_),
              of_.source, of_.job, record.key, record.days.last);
}

namespace catalog {

Backlog load_backlog(Connection& db, const JobId& of, const string& basis) {
  const auto seen = db.value<Generation>("select generation from plan_marks where source = ? and job = ? and basis = ?",
                                         of.source, of.job, basis);
  if (!seen) return {};
  Backlog backlog{.seen = *seen};
  for (const auto& unit : db.column<string>("select unit from wanted_units where source = ? and job = ? order by label",
                                            of.source, of.job)) {
    backlog.units.push_back(Json::parse(unit).get<Unit>());
  }
  return backlog;
}

void save_backlog(Connection& db, const JobId& of, const string& basis, const Backlog& backlog) {
  db.execute(
      "insert into plan_marks values (?, ?, ?, ?) on conflict (source, job) "
      "do update set basis = excluded.basis, generation = excluded.generation",
      of.source, of.job, basis, backlog.seen);
  const auto labels =
      db.column<string>("select label from wanted_units where source = ? and job = ?", of.source, of.job);
  std::set<string> stale(labels.begin(), labels.end());
  for (const auto& unit : backlog.units) {
    if (stale.erase(unit.label()) > 0) continue;
    db.execute("insert into wanted_units values (?, ?, ?, ?)", of.source, of.job, unit.label(), to_text(unit));
  }
  for (const auto& label : stale) {
    db.execute("delete from wanted_units where source = ? and job = ? and label = ?", of.source, of.job, label);
  }
}

}  // namespace catalog
}  // namespace headwater
