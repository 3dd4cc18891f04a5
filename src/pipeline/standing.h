#pragma once

#include <optional>
#include <string>
#include <vector>

#include "catalog/units.h"
#include "pipeline/workspace.h"

namespace headwater {

// Where a wanted unit stands, over days on which the books say one thing of it. `run`, `why`, `coverage`, `status` and
// `check` all read this, so they cannot disagree.
struct Standing {
  Unit unit;
  UnitState state = UnitState::never_attempted;
  std::string detail{};
  Instant next = never;               // when it is next owed
  Instant settled_at{};               // of its newest record
  std::optional<UnitRecord> fault{};  // since the last good capture, so a collected day may have one too

  bool starts_unit = true;  // false where it was cut from the one before

  [[nodiscard]] bool is_done() const { return state <= UnitState::absent_from_response; }
  [[nodiscard]] bool is_expected(Instant now) const {
    const bool has_begun = !unit.days || unit.days->first <= utc_date(now);  // a poll's days reach into tomorrow
    return !unit.excuse && state != UnitState::expired && unit.due <= now && has_begun && state != UnitState::closed;
  }
  [[nodiscard]] bool is_owed(Instant now, bool refetch) const;
  // Whether it keeps a run from completing.
  [[nodiscard]] bool is_at_fault() const {
    return fault && fault->state != UnitState::not_yet_published && next != never;
  }
};

// Cuts each unit where its records begin and end. Days before `floor` are expired.
std::vector<Standing> assess(Connection& db, const JobId& of, const std::vector<Unit>& units, Instant now,
                             std::optional<Instant> floor);

// What is owed, with adjoining days of one unit joined again. Units that have never failed come first.
std::vector<Unit> owed_units(const std::vector<Standing>& standings, Instant now, bool refetch);

// The longest pause between runs that a source's publisher asks for. Mostly zero.
Duration asked_pause(const Workspace& workspace, const Source& source);

// Both of the next two, for each of the job's tables.
Findings check_units(const Workspace& workspace, const Work& work, const std::vector<Standing>& standings);

// Every unit that is due is done.
Finding check_completeness(const std::vector<Standing>& standings, Instant now);

// The newest unit that is due is done, and no poll is older than a few of the source's pauses.
Finding check_freshness(const Workspace& workspace, const Source& source, const std::vector<Standing>& standings,
                        Instant now);

}  // namespace headwater
