#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/names.h"
#include "base/time.h"

namespace headwater {

using Params = std::vector<std::pair<std::string, std::string>>;

// The value of the first pair so named, whatever the case of the name.
std::optional<std::string_view> find_param(const Params& params, std::string_view name);

// Where a unit stands. These are the states that `why` reports.
enum class UnitState : std::uint8_t {
  collected,
  empty,
  absent_from_response,
  closed,
  before_first_day,
  not_yet_published,
  never_attempted,
  failed,
  quarantined,
  paused,
  expired,
};
constexpr auto names_of(UnitState /*tag*/) {
  return std::array{
      "collected",       "empty",  "absent_from_response", "closed", "before_first_day", "not_yet_published",
      "never_attempted", "failed", "quarantined",          "paused", "expired"};
}

// Why nothing is expected of a unit: `closed` or `before_first_day`.
struct Excuse {
  UnitState state = UnitState::closed;
  std::string reason;
};

// What is owed: a key and a range of days, whatever the batching. The loop cuts a unit down to the days still owed.
struct Unit {
  std::string key;                 // a facility, symbol, accession or query
  std::optional<Days> days{};      // none for a snapshot or a poll
  Params params{};                 // what fetch and parse need beyond the key
  std::optional<Excuse> excuse{};  // never fetched, if set
  Instant opens{};                 // not asked for before this
  Instant due{};                   // unavailable before this is "not yet"; after it, a gap
  Instant final_at{};              // a result fetched before this is provisional; `never` for a poll
  Duration recheck{};              // how long a provisional result stands; zero: until the next run
  std::string edition{};           // of what the provider offers; a result that came from another is owed again
  std::string cursor{};            // filled in by the loop: what `settle` last left for this key
  bool is_revision = false;        // filled in by the loop: it is done, but under another edition

  [[nodiscard]] std::string label() const;  // "CNMS 2024-01-02"
  [[nodiscard]] Date first_day() const { return days.value_or(Days{}).first; }
};

// The units that are fetched together, in one request or many.
struct Task {
  std::vector<Unit> units;
  std::int64_t requests = 1;  // an estimate, for --dry-run

  [[nodiscard]] std::string label() const;
  [[nodiscard]] std::optional<Days> days() const;  // from the first of any unit to the last
};

}  // namespace headwater
