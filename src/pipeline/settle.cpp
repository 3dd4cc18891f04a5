#include "pipeline/settle.h"

#include "base/hash.h"
#include "catalog/quarantine.h"
#include "catalog/units.h"
#include "raw/names.h"

namespace headwater {
namespace {

constexpr std::int64_t strikes = 3;  // of one payload against the schema, before it is quarantined

// Providers often mend a file at once, so the first tries are not spaced.
Duration growing_pause(std::int64_t attempts) {
  return attempts < strikes ? 0s
                            : std::min<Duration>(15min * (1L << std::min(2 * (attempts - strikes), 12L)), 7 * one_day);
}

// A fault of `unit`, with the counts carried on from the one before. Nothing if something newer is known.
std::optional<UnitRecord> next_fault(Connection& db, const JobId& of, const Unit& unit, Instant at,
                                     const std::string& payload) {
  UnitRecord fault{.key = unit.key,
                   .days = stored_days(unit.days),
                   .state = UnitState::failed,
                   .settled_at = at,
                   .attempts = 1,
                   .payload = payload,
                   .repeats = payload.empty() ? 0 : 1};
  for (const auto& done : UnitBook::checkpoints(db, of).find(unit.key, fault.days)) {
    if (done.settled_at > at && done.days.clipped_to(fault.days) == fault.days) return {};
  }
  for (const auto& last : UnitBook::faults(db, of).find(unit.key, fault.days)) {
    const int step = last.settled_at < at ? 1 : 0;
    fault.attempts = std::max(fault.attempts, last.attempts + step);
    if (!payload.empty() && last.payload == payload) fault.repeats = std::max(fault.repeats, last.repeats + step);
  }
  return fault;
}

void put_refusal(Connection& db, const JobId& of, UnitRecord fault) {
  fault.repeats = 1;
  fault.owed_again_at = fault.settled_at + growing_pause(fault.attempts + strikes);
  UnitBook::faults(db, of).put(fault);
}

}  // namespace

std::string quarantine_id(const Sealed& sealed, const std::string& member) {
  return quick_digest(sealed.payload + member).substr(0, 10);
}

std::string part_name(const Sealed& sealed, std::size_t part) {
  return sealed.parts > 1 ? fmt::format("part {}", part + 1) : "";
}

void record_failure(Connection& db, const JobId& of, const Task& task, const Error& error) {
  const Instant now = catalog::next_stamp(db);
  // Its replies may be what led it astray, so the next attempt does not go on from them.
  db.execute(
      "update fetches set open_task = null where source = ? and job = ? and open_task is not null and open_task = ?",
      of.source, of.job, digest_of(task));
  for (const auto& unit : task.units) {
    auto fault = next_fault(db, of, unit, now, "");
    if (!fault) continue;
    fault->detail = error.what();
    error.kind() == ErrorKind::terminal ? put_refusal(db, of, *fault) : UnitBook::faults(db, of).put(*fault);
  }
}

void Settler::record(const Parsed& parsed) {
  const Sealed& sealed = *parsed.piece.of;
  catalog::put_fold(
      db_,
      {parsed.piece.id(), sealed.seal.of, sealed.payload, sealed.work.info.parser_version,
       parsed.is_trimmed ? "" : sealed.work.source.settings, parsed.flaw, parsed.settlements, generation_, parsed.rows},
      parsed.extents);
  for (const auto& rejection : parsed.rejections) {
    const auto reply = std::ranges::find(sealed.capture.replies, rejection.fetch_id, &Reply::time);
    quarantine(sealed, std::to_address(reply), rejection.member, {rejection.cause, rejection.detail}, false);
  }
  settle(sealed);
}

void Settler::forget(const Sealed& sealed) {
  catalog::heal_capture(db_, sealed.seal.of, sealed.seal.task.units.front().key, sealed.seal.id);
  catalog::forget_folds(db_, sealed.seal.id);
}

void Settler::withdraw_checkpoints(const Sealed& sealed) {
  for (const auto& unit : sealed.seal.task.units)
    UnitBook::checkpoints(db_, sealed.seal.of).erase(unit.key, stored_days(unit.days));
}

void Settler::settle(const Sealed& sealed) {
  const auto folds = catalog::folds_of(db_, sealed.seal.id);
  if (folds.size() < sealed.parts) return;
  catalog::set_capture_state(db_, sealed.seal.id, CaptureState::folded);

  Settlements settlements;
  bool any_rows = false;
  bool flawed = false;
  for (const auto& fold : folds) {
    if (fold.flaw) settle_flawed(sealed, fold, *fold.flaw);
    flawed = flawed || fold.flaw;
    any_rows = any_rows || fold.rows.written() + fold.rows.unchanged > 0;
    for (const auto& [position, settlement] : fold.settlements) settlements.insert_or_assign(position, settlement);
  }
  if (flawed) return;
  for (const auto& [position, unit] : std::views::enumerate(sealed.seal.task.units)) {
    settle_unit(sealed, unit,
                settlements.try_emplace(position, any_rows ? Outcome::collected : Outcome::empty).first->second);
  }
}

void Settler::settle_flawed(const Sealed& sealed, const FoldRecord& fold, const Flaw& flaw) {
  const JobId& of = sealed.seal.of;
  const bool damaged = flaw.cause == ErrorKind::damaged;  // our fault, not the provider's: just fetch it again
  for (const auto& reply : damaged ? sealed.capture.replies : std::vector<Reply>())
    catalog::forget_object(db_, of.source, reply.sha256);

  std::vector<UnitRecord> faults;
  for (const auto& unit : sealed.seal.task.units) {
    if (auto fault = next_fault(db_, of, unit, sealed.seal.id, damaged ? "" : sealed.payload))
      faults.push_back(*std::move(fault));
  }
  // No later run brings an imported file again.
  const bool on_probation = flaw.cause == ErrorKind::schema_violation && !sealed.seal.imported &&
                            (faults.empty() || faults.front().repeats < strikes);
  const bool set_aside = !damaged && !on_probation;
  const Reply* last = sealed.capture.replies.empty() ? nullptr : &sealed.capture.replies.back();
  const auto member = part_name(sealed, fold.piece.part);
  const bool written_off = set_aside && !quarantine(sealed, last, member, flaw, faults.empty());
  for (auto& fault : faults) {
    fault.state = set_aside ? UnitState::quarantined : UnitState::failed;
    fault.detail = fmt::format("{}: {}", name_of(flaw.cause), flaw.detail);
    const Duration pause = set_aside ? growing_pause(fault.attempts) : 0s;
    fault.owed_again_at = written_off ? never : pause == 0s ? Instant() : sealed.seal.id + pause;
    UnitBook::faults(db_, of).put(fault);
  }
}

void Settler::settle_unit(const Sealed& sealed, const Unit& unit, const Settlement& settlement) {
  const JobId& of = sealed.seal.of;
  const Instant at = sealed.seal.id;
  if (settlement.outcome == Outcome::unavailable || settlement.outcome == Outcome::failed) {
    auto fault = next_fault(db_, of, unit, at, "");
    if (!fault) return;
    fault->detail = settlement.detail;
    if (settlement.outcome == Outcome::failed) return put_refusal(db_, of, *fault);
    if (at < unit.due) fault->state = UnitState::not_yet_published;
    return UnitBook::faults(db_, of).put(*fault);
  }

  const Days days = stored_days(unit.days);
  const Instant provisional_until = unit.recheck == 0s ? Instant() : at + unit.recheck;
  UnitRecord done{unit.key,          days, named<UnitState>(name_of(settlement.outcome)),   settlement.detail,
                  settlement.cursor, at,   at >= unit.final_at ? never : provisional_until, unit.edition};
  const auto checkpoints = UnitBook::checkpoints(db_, of);
  const auto before = checkpoints.find(unit.key, days);
  // An empty reply closes nothing, so days that were collected still are. Nor does it say that a closed day was open.
  if (done.state == UnitState::empty && before.size() == 1 && before.front().state == UnitState::closed)
    std::tie(done.state, done.detail) = std::tie(before.front().state, before.front().detail);
  if (done.state != UnitState::collected && std::ranges::contains(before, UnitState::collected, &UnitRecord::state)) {
    done.state = UnitState::collected;
    done.detail.clear();
  }
  if (done.cursor.empty() && !before.empty()) done.cursor = before.back().cursor;
  // Days that keep_rows drops are not done: if it is lifted, they are owed.
  if (const auto floor = sealed.work.source.floor(); floor && unit.days)
    done.days.first = std::max(days.first, utc_date(*floor));
  if (!done.days.empty()) checkpoints.put(done);
  UnitBook::faults(db_, of).erase(unit.key, days, at);
  catalog::heal_quarantine(db_, of, unit.key, days, at, sealed.payload);
}

bool Settler::quarantine(const Sealed& sealed, const Reply* reply, const std::string& member, const Flaw& flaw,
                         bool superseded) {
  const SealRecord& seal = sealed.seal;
  QuarantineRecord record{quarantine_id(sealed, member),
                          seal.of,
                          seal.run_id,
                          seal.id,
                          seal.task.units.front().key,
                          stored_days(seal.task.units.front().days),
                          member,
                          flaw.cause,
                          flaw.detail,
                          reply != nullptr ? reply->request.full_url() : "",
                          reply != nullptr ? reply->sha256 : "",
                          sealed.payload,
                          QuarantineStatus::open,
                          seal.id};
  if (superseded) record.status = QuarantineStatus::healed;
  if (rulings_.discarded.contains(record.id)) record.status = QuarantineStatus::discarded;

  if (catalog::find_quarantine(db_, record.id).empty()) {
    Json note = {{"quarantine_id", record.id},      {"unit", seal.task.label()}, {"member", member},
                 {"cause", name_of(flaw.cause)},    {"detail", flaw.detail},     {"url", record.url},
                 {"capture_id", to_micros(seal.id)}};
    if (const auto object = catalog::find_object(db_, seal.of.source, record.sha256)) note["raw"] = *object;
    run_.workspace().files().put(fmt::format("quarantine/{}/{}/{}/{}.json", file_name_for(seal.of.source),
                                             format_date(utc_date(seal.id)), seal.run_id, record.id),
                                 note.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
  }
  catalog::put_quarantine(db_, record);
  if (record.status != QuarantineStatus::discarded) ++quarantined_;
  return record.status != QuarantineStatus::discarded;
}

}  // namespace headwater
