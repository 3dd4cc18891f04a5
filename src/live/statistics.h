#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "base/time.h"

namespace headwater {

class Database;
class Redis;

// Counters and recent events, for dashboards. Nothing depends on them, so they may be lost.
class Statistics {
 public:
  static constexpr std::array counter_names{"runs",         "failures",     "requests",   "rows_added",
                                            "rows_changed", "rows_removed", "quarantined"};
  static constexpr std::int64_t hours_kept = 24, events_kept = 1000;
  using Counts = std::array<std::int64_t, counter_names.size()>;
  using BySource = std::map<std::string, Counts>;

  virtual ~Statistics() = default;
  // Adds to the source's totals and to the hour of `now`.
  virtual void record(const std::string& source, const Counts& counts, const std::optional<Json>& event,
                      Instant now) = 0;
  virtual BySource totals() = 0;
  // By the start of each hour in which anything was counted.
  virtual std::map<Instant, BySource> hourly(Instant now) = 0;
  virtual std::vector<Json> events() = 0;  // newest first
};

std::unique_ptr<Statistics> statistics_in(Database& catalog);
// `stand_in` takes the calls that Redis fails.
std::unique_ptr<Statistics> statistics_in(Redis& redis, const std::string& store_id, Statistics& stand_in);

}  // namespace headwater
