#include "catalog/quarantine.h"

namespace headwater::catalog {
namespace {

using std::string;

template <class... Parameters>
std::vector<QuarantineRecord> records_where(Connection& db, std::string_view condition,
                                            const Parameters&... parameters) {
  return db.select_as<QuarantineRecord, string, string, string, string, Instant, string, Date, Date, string, ErrorKind,
                      string, string, string, string, QuarantineStatus, Instant>(
      fmt::format("select * from quarantine_records where {} order by source, first_day, quarantined_at", condition),
      parameters...);
}

}  // namespace

void put_quarantine(Connection& db, const QuarantineRecord& record) {
  db.execute(
      "insert into quarantine_records values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) "
      "on conflict (quarantine_id) do update set capture_id = excluded.capture_id, cause = excluded.cause, "
      "detail = excluded.detail, status = excluded.status where quarantine_records.capture_id <= excluded.capture_id",
      record.id, record.of.source, record.of.job, record.run_id, record.capture, record.unit_key, record.days.first,
      record.days.last, record.member, record.cause, record.detail, record.url, record.sha256, record.payload,
      record.status, record.quarantined_at);
}

void set_quarantine_status(Connection& db, const string& id, QuarantineStatus status) {
  db.execute("update quarantine_records set status = ? where quarantine_id = ?", status, id);
}

void heal_quarantine(Connection& db, const JobId& of, const string& unit_key, Days days, Instant good_capture,
                     const string& good_payload) {
  db.execute(
      "update quarantine_records set status = 'healed' where source = ? and job = ? and unit_key = ? "
      "and last_day >= ? and first_day <= ? and capture_id < ? and payload <> ? and status = 'open'",
      of.source, of.job, unit_key, days.first, days.last, good_capture, good_payload);
}

void heal_capture(Connection& db, const JobId& of, const string& unit_key, Instant capture) {
  db.execute(
      "update quarantine_records set status = 'healed' where source = ? and job = ? and unit_key = ? "
      "and capture_id = ? and status = 'open'",
      of.source, of.job, unit_key, capture);
}

std::vector<QuarantineRecord> quarantine_records(Connection& db, bool only_open) {
  return records_where(db, only_open ? "status = 'open'" : "1 = 1");
}

std::vector<QuarantineRecord> find_quarantine(Connection& db, const string& id_prefix) {
  return records_where(db, "substr(quarantine_id, 1, ?) = ?", id_prefix.size(), id_prefix);
}

std::vector<std::string> past_quarantine_details(Connection& db, const JobId& of) {
  return db.column<std::string>(
      "select distinct detail from quarantine_records where source = ? and job = ? and status <> 'open'", of.source,
      of.job);
}

std::int64_t count_open_quarantine(Connection& db, const JobId& of) {
  return db
      .column<std::int64_t>("select count(*) from quarantine_records where source = ? and job = ? and status = 'open'",
                            of.source, of.job)
      .front();
}

}  // namespace headwater::catalog
