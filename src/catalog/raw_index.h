#pragma once

#include <map>
#include <string>
#include <vector>

#include "catalog/records.h"

// The catalog's index of raw. All of it can be read from the sidecars again.
namespace headwater {

enum class CaptureState : std::uint8_t {
  pending,  // sealed, and not yet folded into the tables
  folded,
};
constexpr auto names_of(CaptureState /*tag*/) { return std::array{"pending", "folded"}; }

struct CaptureRecord {
  SealRecord seal;
  CaptureState state = CaptureState::pending;
  std::optional<std::string> kept;  // once pruned: what it did to the tables, as JSON
};

namespace catalog {

// Adding a record again changes nothing.
void add_object(Connection& db, const std::string& source, const RawObject& object, bool newest_copy);
void add_fetch(Connection& db, const FetchRecord& fetch, std::string_view line);
void add_capture(Connection& db, const SealRecord& seal, std::string_view line);
// So that the next fetch of these bytes stores them again.
void forget_object(Connection& db, const std::string& source, const std::string& sha256);

std::optional<RawObject> find_object(Connection& db, const std::string& source, const std::string& sha256);
std::vector<RawObject> objects_of(Connection& db, const std::string& source);
std::optional<FetchRecord> find_fetch(Connection& db, Instant id);
std::optional<CaptureRecord> find_capture(Connection& db, Instant id);
void set_capture_state(Connection& db, Instant id, CaptureState state);

// Each of these is in fetch order.
std::vector<Instant> pending_captures(Connection& db, const JobId& of);
std::vector<Instant> captures_on(Connection& db, const JobId& of, Days days);
// Captures of the same bytes that changed nothing come as one: the first, and how many there were.
std::vector<std::pair<Instant, std::int64_t>> distinct_captures_on(Connection& db, const JobId& of, Date day);

std::optional<Instant> last_capture_of_key(Connection& db, const JobId& of, const std::string& first_key,
                                           Instant before);

// The bytes of packs and sidecars, on each day that has not been pruned.
std::map<Date, std::int64_t> raw_bytes_by_day(Connection& db, const std::string& source);

// The delivered replies of tasks that were cut short since `since`, in order, by the task's digest.
std::map<std::string, std::vector<FetchRecord>> open_tasks(Connection& db, const JobId& of, Instant since);

}  // namespace catalog
}  // namespace headwater
