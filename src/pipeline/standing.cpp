#include "pipeline/standing.h"

#include <unordered_map>

#include "base/quantities.h"

namespace headwater {
namespace {

// One book's records for the units at hand, read in as few queries as suits their number.
class Ledger {
 public:
  Ledger(const UnitBook& book, const std::map<std::string, Days>& wanted) {
    constexpr std::size_t most_single_queries = 200;
    if (wanted.size() <= most_single_queries) {
      for (const auto& [key, days] : wanted) records_[key] = book.find(key, days);
      return;
    }
    Days all = wanted.begin()->second;
    for (const auto& [key, days] : wanted) all = {std::min(all.first, days.first), std::max(all.last, days.last)};
    for (auto& record : book.find(all)) {
      if (wanted.contains(record.key)) records_[record.key].push_back(std::move(record));
    }
  }

  // The record that covers the first of `days`, which it shortens to where the book next says something else.
  const UnitRecord* at_start_of(const std::string& key, Days& days) {
    const auto& records = records_[key];
    const auto next =
        std::ranges::lower_bound(records, days.first, {}, [](const UnitRecord& record) { return record.days.last; });
    if (next == records.end()) return nullptr;
    const bool covers = next->days.contains(days.first);
    days.last = std::min(days.last, covers ? next->days.last : next->days.first - one_day);
    return covers ? &*next : nullptr;
  }

 private:
  std::unordered_map<std::string, std::vector<UnitRecord>> records_;
};

void judge(Standing& standing, const UnitRecord* done, const UnitRecord* fault, Instant now) {
  const Unit& unit = standing.unit;
  // To discard what a poll once brought is not to give up polling.
  if (fault != nullptr && fault->owed_again_at == never && unit.final_at == never) fault = nullptr;
  if (fault != nullptr) {
    standing.fault = *fault;
    if (fault->state == UnitState::not_yet_published && now >= unit.due) standing.fault->state = UnitState::failed;
  }
  const UnitRecord* shown = done != nullptr || !standing.fault ? done : &*standing.fault;
  // A range of days that was fetched at once covers its closed days too, which stay closed.
  if (unit.excuse && (done == nullptr || done->days.count() > 1)) {
    standing.state = unit.excuse->state;
    standing.detail = unit.excuse->reason;
  } else if (shown != nullptr) {
    standing.state = shown->state;
    standing.detail = shown->detail;
  } else if (now < unit.due) {
    standing.state = UnitState::not_yet_published;
  }
  const UnitRecord* newest = fault != nullptr ? fault : done;
  if (newest != nullptr) standing.settled_at = newest->settled_at;
  if (unit.excuse) return;
  standing.unit.is_revision = done != nullptr && !done->edition.empty() && done->edition != unit.edition;
  const bool stands = fault != nullptr || (done != nullptr && !unit.is_revision);
  standing.next = std::max(unit.opens, stands ? newest->owed_again_at : Instant());
}

}  // namespace

bool Standing::is_owed(Instant now, bool refetch) const {
  return next <= now || (refetch && !unit.excuse && state != UnitState::expired && unit.opens <= now);
}

std::vector<Standing> assess(Connection& db, const JobId& of, const std::vector<Unit>& units, Instant now,
                             std::optional<Instant> floor) {
  std::map<std::string, Days> wanted;
  for (const auto& unit : units) {
    const Days days = stored_days(unit.days);
    Days& all = wanted.try_emplace(unit.key, days).first->second;
    all = {std::min(all.first, days.first), std::max(all.last, days.last)};
  }
  Ledger checkpoints(UnitBook::checkpoints(db, of), wanted);
  Ledger faults(UnitBook::faults(db, of), wanted);

  std::vector<Standing> standings;
  for (const auto& unit : units) {
    for (Days rest = stored_days(unit.days); !rest.empty();) {
      Days days = rest;
      const UnitRecord* done = checkpoints.at_start_of(unit.key, days);
      const UnitRecord* fault = faults.at_start_of(unit.key, days);
      Standing& standing = standings.emplace_back(unit);
      standing.starts_unit = days.first == stored_days(unit.days).first;
      if (floor && unit.days && !unit.excuse && days.first < *floor) {
        days.last = std::min(days.last, utc_date(*floor) - one_day);
        standing.state = UnitState::expired;
        standing.detail = "older than keep_rows allows";
      } else {
        judge(standing, done, fault, now);
      }
      if (unit.days) standing.unit.days = days;
      rest.first = days.last + one_day;
    }
  }
  return standings;
}

std::vector<Unit> owed_units(const std::vector<Standing>& standings, Instant now, bool refetch) {
  std::vector<std::pair<Unit, bool>> owed;
  const auto is_provisional = [](const Standing& part) { return part.is_done() && !part.fault && part.next != never; };
  const auto same_unit = [](const Standing& /*part*/, const Standing& next) { return !next.starts_unit; };
  for (const auto parts : standings | std::views::chunk_by(same_unit)) {
    // Days that joined a unit at different hours are read again together, or each would keep its own request for good.
    const bool rechecks =
        std::ranges::any_of(parts, [&](const Standing& part) { return is_provisional(part) && part.next <= now; });
    for (bool last_was_owed = false; const Standing& part : parts) {
      const bool continues =
          std::exchange(last_was_owed, part.is_owed(now, refetch) || (rechecks && is_provisional(part)));
      if (!last_was_owed) continue;
      if (continues) {
        owed.back().first.days = Days{stored_days(owed.back().first.days).first, stored_days(part.unit.days).last};
      } else {
        owed.emplace_back(part.unit, part.fault.has_value()).first.is_revision &= !refetch;
      }
    }
  }
  std::ranges::stable_partition(owed, [](const auto& unit) { return !unit.second; });
  return owed | std::views::keys | std::views::as_rvalue | std::ranges::to<std::vector>();
}

Duration asked_pause(const Workspace& workspace, const Source& source) {
  Duration longest{};
  for (const auto& job : source.jobs) {
    const auto cursor_of = [&](const std::string& key) {
      const auto records = workspace.catalog().read([&](Connection& db) {
        return UnitBook::checkpoints(db, {source.name, job->info().name}).find(key, undated);
      });
      return records.empty() ? "" : records.front().cursor;
    };
    longest = std::max(longest, job->asked_pause(cursor_of));
  }
  return longest;
}

Findings check_units(const Workspace& workspace, const Work& work, const std::vector<Standing>& standings) {
  const Finding completeness = check_completeness(standings, wall_clock());
  const Finding freshness = check_freshness(workspace, work.source, standings, wall_clock());
  Findings findings;
  for (const Table* table : work.info.tables) {
    findings.add(table->name(), check::completeness, completeness);
    findings.add(table->name(), check::freshness, freshness);
  }
  return findings;
}

Finding check_completeness(const std::vector<Standing>& standings, Instant now) {
  Finding finding;
  for (const auto& standing : standings) {
    if (!standing.is_expected(now)) continue;
    // "All there is" has no first day to count from.
    const Days span = stored_days(standing.unit.days);
    const auto days = span.first == all_days.first ? 1 : span.count();
    finding.examined += days;
    const bool written_off = standing.fault && standing.next == never;
    if (standing.is_done() || written_off) continue;
    if (finding.faults == 0) finding.detail = fmt::format("{} is {}", standing.unit.label(), name_of(standing.state));
    finding.faults += days;
    finding.grade = Grade::failed;
  }
  return finding;
}

Finding check_freshness(const Workspace& workspace, const Source& source, const std::vector<Standing>& standings,
                        Instant now) {
  const Duration every = std::max(source.every, asked_pause(workspace, source));
  std::map<std::string_view, const Standing*> newest;  // of each key
  for (const auto& standing : standings) {
    const bool recurs = standing.unit.days || standing.unit.final_at == never;
    if (!recurs || !standing.is_expected(now)) continue;
    auto& held = newest[standing.unit.key];
    if (held == nullptr || held->unit.days < standing.unit.days) held = &standing;
  }
  Finding finding{.examined = std::ssize(newest)};
  for (const auto& [key, standing] : newest) {
    const Duration age = now - standing->settled_at;
    const bool is_poll = standing->unit.final_at == never;
    const bool lapsed = is_poll && (standing->is_at_fault() || age > 3 * std::max(every, standing->unit.recheck));
    if ((standing->is_done() && !lapsed) || (standing->fault && standing->next == never) || finding.faults++ > 0)
      continue;
    finding.grade = Grade::failed;
    finding.detail = standing->is_done()
                         ? fmt::format("{} was last polled {} ago", standing->unit.label(), format_duration(age))
                         : fmt::format("the newest unit, {}, is {}", standing->unit.label(), name_of(standing->state));
  }
  return finding;
}

}  // namespace headwater
