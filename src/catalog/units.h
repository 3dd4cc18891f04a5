#pragma once

#include <map>
#include <string>
#include <vector>

#include "catalog/counters.h"
#include "catalog/runs.h"
#include "job/unit.h"

namespace headwater {

// A unit without days is stored under a day that no dated unit can have.
inline constexpr Days undated{all_days.first - one_day, all_days.first - one_day};
inline Days stored_days(const std::optional<Days>& days) { return days.value_or(undated); }

// What is known of one key over a range of days. The ranges of one key in one book never overlap.
struct UnitRecord {
  std::string key;
  Days days = undated;
  UnitState state = UnitState::collected;
  std::string detail{}, cursor{};
  Instant settled_at{};
  Instant owed_again_at{};  // `never` for a final result, or a fault that the user has written off
  std::string edition{};    // of a result: the unit's when it was fetched, and empty for an import that cannot tell
  std::int64_t attempts = 0;
  std::string payload{};     // of a fault: the digest of what failed,
  std::int64_t repeats = 0;  // and how many times running it has; zero for a fault that may simply pass
};

// One of the two books of a job: what is done, or what has gone wrong since. They are apart so that a bad reply
// cannot replace a good day's checkpoint.
class UnitBook {
 public:
  static UnitBook checkpoints(Connection& db, const JobId& of) { return {db, of, "source_checkpoints"}; }
  static UnitBook faults(Connection& db, const JobId& of) { return {db, of, "unit_faults"}; }

  // Those that touch `days`, by key and then by day.
  [[nodiscard]] std::vector<UnitRecord> find(const std::string& key, Days days) const;
  [[nodiscard]] std::vector<UnitRecord> find(Days days) const;
  [[nodiscard]] std::map<std::string, std::string> cursors() const;  // the newest of each key
  [[nodiscard]] std::optional<Days> extent() const;                  // of its dated records
  [[nodiscard]] bool empty() const;

  // Takes the place of older records on its days, and gives way to newer ones.
  void put(const UnitRecord& record) const;
  // Cuts `days` out of the records settled up to `settled_by`.
  void erase(const std::string& key, Days days, Instant settled_by = never) const;

 private:
  UnitBook(Connection& db, JobId of, std::string_view table) : db_(db), of_(std::move(of)), table_(table) {}

  template <class... Parameters>
  std::vector<UnitRecord> select(std::string_view condition, const Parameters&... parameters) const;
  void insert(UnitRecord record, Days days) const;
  void remove(const UnitRecord& record) const;

  Connection& db_;
  JobId of_;
  std::string_view table_;
};

// What a job that plans from new rows has seen, and the units it then wanted that are not yet done.
struct Backlog {
  catalog::Generation seen = 0;
  std::vector<Unit> units;
};

namespace catalog {

// `basis` stands for the settings and days of the plan. Under another, the backlog starts afresh.
Backlog load_backlog(Connection& db, const JobId& of, const std::string& basis);
void save_backlog(Connection& db, const JobId& of, const std::string& basis, const Backlog& backlog);

}  // namespace catalog
}  // namespace headwater
