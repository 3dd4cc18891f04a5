#include "catalog/raw_index.h"

#include "catalog/counters.h"
#include "catalog/units.h"

namespace headwater::catalog {
namespace {

using std::string, std::int64_t;

Maybe<string> unless_empty(const string& text) { return text.empty() ? Maybe<string>() : text; }

template <class... Parameters>
std::vector<RawObject> objects_where(Connection& db, std::string_view condition, const Parameters&... parameters) {
  return db.select_as<RawObject, string, int64_t, string, int64_t, int64_t, RawObject::Codec>(
      fmt::format("select sha256, size, pack, pack_offset, stored_size, codec from raw_objects where {}", condition),
      parameters...);
}

}  // namespace

void add_object(Connection& db, const string& source, const RawObject& object, bool newest_copy) {
  if (newest_copy) forget_object(db, source, object.sha256);
  db.execute("insert into raw_objects values (?, ?, ?, ?, ?, ?, ?) on conflict do nothing", object.sha256, source,
             object.size, object.pack, object.offset, object.stored_size, object.codec);
}

void add_fetch(Connection& db, const FetchRecord& fetch, std::string_view line) {
  note_stamp(db, fetch.id, fetch.stated_at);
  db.execute("insert into fetches values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, null) on conflict do nothing", fetch.id,
             fetch.of.source, fetch.of.job, fetch.run_id, fetch.stated_at.value_or(fetch.id), fetch.request.full_url(),
             fetch.status == 0 ? Maybe<int>() : fetch.status, unless_empty(fetch.error),
             fetch.body.transform([](const RawObject& body) { return body.sha256; }),
             fetch.body.transform([](const RawObject& body) { return body.size; }), unless_empty(fetch.task), line);
}

void forget_object(Connection& db, const string& source, const string& sha256) {
  db.execute("delete from raw_objects where sha256 = ? and source = ?", sha256, source);
}

void add_capture(Connection& db, const SealRecord& seal, std::string_view line) {
  note_stamp(db, seal.id, {});
  const Days days = stored_days(seal.task.days());
  db.execute("insert into captures values (?, ?, ?, ?, ?, ?, ?, ?, ?, null) on conflict do nothing", seal.id,
             seal.of.source, seal.of.job, seal.run_id, seal.task.units.front().key, days.first, days.last,
             CaptureState::pending, line);
  db.execute(
      "update fetches set open_task = null where source = ? and job = ? and open_task is not null and open_task = ?",
      seal.of.source, seal.of.job, digest_of(seal.task));
  for (const Instant fetch : seal.fetches) {
    db.execute("update fetches set last_capture_id = ? where fetch_id = ? and coalesce(last_capture_id, 0) < ?",
               seal.id, fetch, seal.id);
  }
}

std::optional<RawObject> find_object(Connection& db, const string& source, const string& sha256) {
  const auto found = objects_where(db, "sha256 = ? and source = ?", sha256, source);
  return found.empty() ? std::nullopt : std::optional(found.front());
}

std::vector<RawObject> objects_of(Connection& db, const string& source) {
  return objects_where(db, "source = ? order by pack, pack_offset", source);
}

std::optional<FetchRecord> find_fetch(Connection& db, Instant id) {
  return db.value<string>("select line from fetches where fetch_id = ?", id).transform([](const string& line) {
    return Json::parse(line).get<FetchRecord>();
  });
}

std::optional<CaptureRecord> find_capture(Connection& db, Instant id) {
  const auto found =
      db.select<CaptureState, string, Maybe<string>>("select state, line, kept from captures where capture_id = ?", id);
  if (found.empty()) return {};
  const auto& [state, line, kept] = found.front();
  return CaptureRecord{Json::parse(line).get<SealRecord>(), state, kept};
}

void set_capture_state(Connection& db, Instant id, CaptureState state) {
  db.execute("update captures set state = ? where capture_id = ?", state, id);
}

std::vector<Instant> pending_captures(Connection& db, const JobId& of) {
  return db.column<Instant>(
      "select capture_id from captures where source = ? and job = ? and state = 'pending' order by 1", of.source,
      of.job);
}

std::vector<Instant> captures_on(Connection& db, const JobId& of, Days days) {
  return db.column<Instant>(
      "select capture_id from captures where source = ? and job = ? and last_day >= ? and first_day <= ? order by 1",
      of.source, of.job, days.first, days.last);
}

// An index can bound only one end of a range, and all later polls lie beyond an old day. So captures of a few days
// are sought apart from the rest, which `captures_of_many_days` lists.
std::vector<std::pair<Instant, int64_t>> distinct_captures_on(Connection& db, const JobId& of, Date day) {
  return db.select_as<std::pair<Instant, int64_t>, Instant, int64_t>(
      R"(select min(c.capture_id), count(*)
         from (select capture_id from captures
               where source = ? and job = ? and first_day <= ? and last_day between ? and ?
               union select capture_id from captures
               where source = ? and job = ? and first_day <= ? and last_day >= ? and last_day - first_day > 100) c
         left join folds f on f.capture_id = c.capture_id and part = 0
         group by payload, case when rows_added + rows_changed + rows_removed = 0 then 0 else c.capture_id end
         order by 1)",
      of.source, of.job, day, day, day + (100 * one_day), of.source, of.job, day, day);
}

std::optional<Instant> last_capture_of_key(Connection& db, const JobId& of, const string& first_key, Instant before) {
  return db.value<Instant>(
      "select capture_id from captures where source = ? and job = ? and unit_key = ? and capture_id < ? "
      "order by 1 desc limit 1",
      of.source, of.job, first_key, before);
}

// A pack has its sidecar's name, and ends with its last body.
std::map<Date, int64_t> raw_bytes_by_day(Connection& db, const string& source) {
  std::map<Date, int64_t> bytes;
  for (const auto& [day, of_sidecar, of_pack] : db.select<Date, int64_t, Maybe<int64_t>>(
           "select log_day, bytes_indexed, (select pack_offset + stored_size from raw_objects "
           "where pack = substr(path, 1, length(path) - 5) || 'pack' order by pack_offset desc limit 1) "
           "from raw_logs where source = ? and path like '%.jsonl'",
           source)) {
    bytes[day] += of_sidecar + of_pack.value_or(0);
  }
  return bytes;
}

std::map<string, std::vector<FetchRecord>> open_tasks(Connection& db, const JobId& of, Instant since) {
  std::map<string, std::vector<FetchRecord>> tasks;
  for (const auto& line : db.column<string>(
           "select line from fetches where source = ? and job = ? and open_task is not null", of.source, of.job)) {
    auto fetch = Json::parse(line).get<FetchRecord>();
    if (fetch.id >= since) tasks[fetch.task].push_back(std::move(fetch));
  }
  for (auto& [task, fetches] : tasks) std::ranges::sort(fetches, {}, &FetchRecord::id);
  return tasks;
}

}  // namespace headwater::catalog
