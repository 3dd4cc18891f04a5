#pragma once

#include <string>
#include <vector>

#include "base/error.h"
#include "catalog/runs.h"

namespace headwater {

enum class QuarantineStatus : std::uint8_t {
  open,
  healed,  // a later capture of its unit was good, or a new parser read it
  released,
  discarded,
};
constexpr auto names_of(QuarantineStatus /*tag*/) { return std::array{"open", "healed", "released", "discarded"}; }

// A payload that was set aside. The same payload, sent again, is the same record.
struct QuarantineRecord {
  std::string id;
  JobId of;
  std::string run_id;
  Instant capture;  // the last that held it
  std::string unit_key;
  Days days;
  std::string member;
  ErrorKind cause = ErrorKind::unparsable;
  std::string detail, url, sha256, payload;
  QuarantineStatus status = QuarantineStatus::open;
  Instant quarantined_at{};
};

namespace catalog {

void put_quarantine(Connection& db, const QuarantineRecord& record);
void set_quarantine_status(Connection& db, const std::string& id, QuarantineStatus status);

// Closes a unit's open records of other payloads, up to a good capture of it.
void heal_quarantine(Connection& db, const JobId& of, const std::string& unit_key, Days days, Instant good_capture,
                     const std::string& good_payload);
// Closes the open records of a capture that is being parsed again. Those that are still bad are then put back.
void heal_capture(Connection& db, const JobId& of, const std::string& unit_key, Instant capture);

std::vector<QuarantineRecord> quarantine_records(Connection& db, bool only_open);
std::vector<QuarantineRecord> find_quarantine(Connection& db, const std::string& id_prefix);
std::int64_t count_open_quarantine(Connection& db, const JobId& of);
// What was wrong with each payload of the job that has left quarantine.
std::vector<std::string> past_quarantine_details(Connection& db, const JobId& of);

}  // namespace catalog
}  // namespace headwater
