#include "inspect/why.h"

#include "base/strings.h"
#include "catalog/raw_index.h"
#include "inspect/polls.h"
#include "pipeline/plan.h"
#include "tables/block_set.h"

namespace headwater {
namespace {

using std::string;

// A day may have thousands of filings or symbols. Past this many of one job in one state, the rest are counted.
constexpr std::int64_t most_listed = 100;

// What the job wants of the day, and what the books hold of it besides, such as an import of another facility.
std::vector<Standing> standings_on(const Workspace& workspace, const Work& work, Date day) {
  auto standings = survey(workspace, work, {day, day});
  auto keys =
      standings | std::views::transform([](const Standing& one) { return one.unit.key; }) | std::ranges::to<std::set>();
  workspace.catalog().read([&](Connection& db) {
    std::vector<Unit> others;
    for (const auto& book : {UnitBook::checkpoints(db, work.id), UnitBook::faults(db, work.id)}) {
      for (const auto& record : book.find({day, day})) {
        if (keys.insert(record.key).second) others.push_back({record.key, Days{day, day}});
      }
    }
    standings.append_range(assess(db, work.id, others, wall_clock(), work.source.floor()));
  });
  return standings;
}

// Whether the probe finds a row of that day, or any row where the table has no date outside its key.
bool has_rows(const Workspace& workspace, const Job::Probe& probe, Date day) {
  const Table& table = *probe.table;
  const Column& dated = table.columns()[table.age_column()];
  const bool by_date = dated.type == Type::date && dated.role != Role::key;
  const auto files = workspace.catalog().read([&](Connection& db) { return catalog::live_files(db, table); });
  return std::ranges::any_of(files, [&](const TableFile& file) {
    BlockSet set(workspace.files(), file.partition, Versions::current, {file});
    return std::ranges::any_of(set.blocks({probe.keys}), [&](auto* block) {
      const RowList found = rows_within({probe.keys}, *set.keys(*block), block->box());
      return std::ranges::any_of(found, [&](RowIndex row) {
        return !by_date || (*set.rows(*block))[table.age_column()].word(row) == to_day_number(day);
      });
    });
  });
}

// After a fault, `settled_at` is that of the fault.
string when_done(const Standing& standing, const string& lead = "") {
  return standing.fault ? "earlier" : lead + format_second(standing.settled_at);
}

// A unit that is polled for ever covers an old day with every poll since, and only the last one is of interest.
bool has_history(const Standing& standing) { return standing.unit.days && standing.unit.final_at != never; }

// What the captures of one day did, by the keys of their units.
class Histories {
 public:
  struct Step {
    Instant at;
    Tally rows;
    bool shared;  // with other units or days, whose rows are counted too
    std::int64_t times;
  };

  Histories() = default;
  Histories(const Workspace& workspace, const JobId& job, Date day) {
    workspace.catalog().read([&](Connection& db) {
      steps_.clear();
      for (const auto& [id, times] : catalog::distinct_captures_on(db, job, day)) {
        Tally rows;
        for (const auto& fold : catalog::folds_of(db, id)) rows += fold.rows;
        const auto units = catalog::find_capture(db, id).value_or(CaptureRecord{}).seal.task.units;
        for (const auto& unit : units) {
          if (unit.days && unit.days->contains(day))
            steps_[unit.key].emplace_back(id, rows, units.size() > 1 || unit.days->count() > 1, times);
        }
      }
    });
  }

  std::int64_t attempts(const string& key) {
    return std::ranges::fold_left(steps_[key] | std::views::transform(&Step::times), 0L, std::plus());
  }

  string tell(const Standing& standing) {
    string story;
    for (const auto& [at, rows, shared, times] : steps_[standing.unit.key]) {
      if (story.empty() && rows.written() + rows.unchanged > 0) {
        story = fmt::format("{}fetched {}",
                            shared ? "" : format_count(rows.added + rows.changed + rows.unchanged, "row") + ", ",
                            format_second(at));
      } else if (rows.written() > 0 && !shared) {
        story += fmt::format("; corrected {}: {} changed, {} added, {} removed", format_second(at), rows.changed,
                             rows.added, rows.removed);
      }
    }
    return story.empty() ? "fetched " + when_done(standing) : story;
  }

 private:
  std::map<string, std::vector<Step>> steps_;
};

bool names_a_unit(const std::vector<Standing>& standings, const string& key) {
  return std::ranges::any_of(standings, [&](const Standing& one) { return one.unit.key == key; });
}

class Explainer {
 public:
  Explainer(const Workspace& workspace, const Work& work, Date day, const std::vector<Standing>& standings)
      : workspace_(workspace),
        work_(work),
        day_(day),
        histories_(std::ranges::any_of(standings, has_history) ? Histories(workspace, work.id, day) : Histories()),
        pause_(workspace.pause_of(work.source)),
        covered_(days_to_cover(workspace, work, {})) {}

  void add_all(Report& report, const std::vector<Standing>& standings) {
    std::map<UnitState, std::int64_t> counts;
    for (const auto& standing : standings) {
      if (++counts[standing.state] <= most_listed) add_row(report, standing, describe(standing));
    }
    for (const auto& [state, count] : counts) {
      if (count <= most_listed) continue;
      report.add(work_.id.job, format_count(count - most_listed) + " more", state, "not listed", 0,
                 fmt::format("`headwater why {} {} KEY` explains one", work_.source.name, format_date(day_)), Json());
    }
  }

  // The unit that `subject` names, or else those that could hold it. If it names a unit of another job, such as one
  // filing, then the units that lack it say nothing of use.
  void add_about(Report& report, const std::vector<Standing>& standings, const string& subject, bool named_elsewhere) {
    const bool is_named = names_a_unit(standings, subject);
    for (Standing standing : standings) {
      const auto probe = work_.job.probe(standing.unit, day_, subject);
      if (standing.unit.key != subject && (is_named || !probe)) continue;
      string detail = describe(standing);
      const bool is_absent = probe && standing.is_done() && !has_rows(workspace_, *probe, day_);
      if (named_elsewhere && !is_named && is_absent) continue;
      if (is_absent) {
        standing.state = UnitState::absent_from_response;
        detail = fmt::format("the reply had no row for {}; {}", excerpt(subject), detail);
      }
      add_row(report, standing, detail);
    }
  }

 private:
  void add_row(Report& report, Standing standing, string detail) {
    string next = advise(standing);
    if (!standing.unit.days && standing.unit.final_at == never && day_ < utc_date(now_) && work_.info.whole_by_default)
      detail += "; " + polled_days(workspace_, work_.id, {day_, day_})[day_].detail();
    if (pause_ && standing.next != never && !standing.is_done() && standing.state != UnitState::not_yet_published) {
      standing.state = UnitState::paused;
      detail = fmt::format("{}; {}", pause_->what(), detail);
    }
    if (pause_ && standing.next != never) next = pause_->hint();
    const auto attempts =
        std::max(standing.fault ? standing.fault->attempts : 0, histories_.attempts(standing.unit.key));
    report.add(work_.id.job, standing.unit.label(), standing.state, detail,
               standing.is_done() ? std::max(attempts, 1L) : attempts, next,
               standing.next == never ? Maybe<Instant>() : std::max(standing.next, now_));
  }

  string describe(const Standing& standing) {
    const string said = standing.detail.empty() ? "" : standing.detail + "; ";
    const string since = standing.fault ? "; a later attempt went wrong: " + standing.fault->detail : "";
    switch (standing.state) {
      case UnitState::collected: return said + histories_.tell(standing) + since;
      case UnitState::empty:
      case UnitState::absent_from_response:
        return said + "the provider answered with no rows " + when_done(standing, "at ") + since;
      case UnitState::not_yet_published: return said + "due at " + format_second(standing.unit.due);
      case UnitState::failed:
        return said + (standing.unit.due > Instant() ? "it was due at " + format_second(standing.unit.due)
                                                     : "last tried at " + format_second(standing.settled_at));
      case UnitState::never_attempted:
        if (!work_.source.enabled) return "the source is not enabled";
        return standing.unit.days && day_ < covered_.first
                   ? "runs begin on " + format_date(covered_.first) + " unless told otherwise"
                   : "no run has asked for it yet";
      default: return standing.detail;
    }
  }

  [[nodiscard]] string advise(const Standing& standing) const {
    const auto command = fmt::format("`headwater run {0} --from {1} --to {1}", work_.source.name, format_date(day_));
    if (standing.next == never)
      return standing.fault && !standing.unit.excuse
                 ? "nothing: it was discarded; " + command + " --refetch` asks again"
                 : "nothing to do";
    const bool in_reach = !standing.unit.days || day_ >= covered_.first;
    if (standing.next <= now_ && !in_reach) return command + "` fetches it";
    const auto when = standing.next <= now_ ? "the next run" : "the first run after " + format_second(standing.next);
    if (standing.is_done() && !standing.fault) return when + " reads it again, in case it has changed";
    if (standing.state == UnitState::quarantined)
      return when + " asks again; `headwater quarantine list` shows the payload";
    return when + (standing.fault ? " asks again" : " fetches it");
  }

  const Workspace& workspace_;
  const Work& work_;
  Date day_;
  Histories histories_;
  std::optional<Error> pause_;
  Days covered_;
  Instant now_ = wall_clock();
};

}  // namespace

Report why(const Workspace& workspace, const Source& source, Date day, const std::optional<string>& key) {
  using enum Report::Look;
  Report report{
      {{"job"}, {"unit"}, {"state", state}, {"detail"}, {"attempts", count}, {"next"}, {"next_attempt_at", hidden}}};
  std::vector<std::vector<Standing>> by_job;
  for (const auto& job : source.jobs) by_job.push_back(standings_on(workspace, {source, *job}, day));
  const bool named = key && std::ranges::any_of(by_job, [&](const auto& all) { return names_a_unit(all, *key); });
  for (const auto& [job, standings] : std::views::zip(source.jobs, by_job)) {
    const Work work{source, *job};
    Explainer explainer(workspace, work, day, standings);
    key ? explainer.add_about(report, standings, *key, named) : explainer.add_all(report, standings);
  }
  if (report.rows.empty() && key) {
    report.add(source.jobs.front()->info().name, *key, UnitState::never_attempted,
               "the source's settings do not ask for it", 0, fmt::format("add it under [sources.{}]", source.name),
               Json());
  }
  return report;
}

}  // namespace headwater
