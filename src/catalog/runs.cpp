#include "catalog/runs.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "catalog/counters.h"

namespace headwater::catalog {
namespace {

using std::string, std::int64_t;

template <class... Parameters>
std::vector<RunRecord> runs_where(Connection& db, std::string_view condition, const Parameters&... parameters) {
  return db.select_as<RunRecord, string, string, string, string, RunStatus, Maybe<string>, Instant, Maybe<Instant>,
                      int64_t, int64_t, int64_t, int64_t, int64_t, int64_t>(
      fmt::format("select run_id, source, job, kind, status, error, started_at, finished_at, requests, rows_added, "
                  "rows_changed, rows_removed, rows_unchanged, quarantined from job_runs {}",
                  condition),
      parameters...);
}

std::optional<RunRecord> first_of(std::vector<RunRecord> runs) {
  return runs.empty() ? std::nullopt : std::optional(std::move(runs.front()));
}

}  // namespace

void record_transition(Connection& db, const string& run_id, RunStatus status, Instant entered_at) {
  db.execute("insert into run_transitions values (?, ?, ?) on conflict do nothing", run_id, status, entered_at);
}

RunRecord create_run(Connection& db, const JobId& of, std::string_view kind) {
  RunRecord run{.of = of, .kind = string(kind), .started_at = next_stamp(db)};
  for (int serial = 1; run.id.empty() || find_run(db, run.id); ++serial) {
    run.id = fmt::format("{}_{}_{:03}", format_second(run.started_at), of.job, serial);
  }
  db.execute("insert into job_runs (run_id, source, job, kind, status, started_at) values (?, ?, ?, ?, ?, ?)", run.id,
             of.source, of.job, kind, run.status, run.started_at);
  record_transition(db, run.id, run.status, run.started_at);
  return run;
}

void set_run_status(Connection& db, const string& run_id, RunStatus status, const std::optional<string>& error) {
  const auto finished_at = status >= RunStatus::completed ? Maybe<Instant>(wall_clock()) : std::nullopt;
  if (db.execute("update job_runs set status = ?, error = ?, finished_at = ? where run_id = ? and finished_at is null",
                 status, error, finished_at, run_id) > 0) {
    record_transition(db, run_id, status, next_stamp(db));
  }
}

void add_to_run(Connection& db, const string& run_id, int64_t requests, const Tally& rows, int64_t quarantined) {
  db.execute(
      "update job_runs set requests = requests + ?, rows_added = rows_added + ?, rows_changed = rows_changed + ?, "
      "rows_removed = rows_removed + ?, rows_unchanged = rows_unchanged + ?, quarantined = quarantined + ? "
      "where run_id = ?",
      requests, rows.added, rows.changed, rows.removed, rows.unchanged, quarantined, run_id);
}

std::optional<RunRecord> find_run(Connection& db, const string& run_id) {
  return first_of(runs_where(db, "where run_id = ?", run_id));
}

std::optional<RunRecord> last_run(Connection& db, const JobId& of) {
  // One that the user stopped says nothing of the source's health, and does not put off the next.
  return first_of(runs_where(
      db, "where source = ? and job = ? and kind = 'run' and coalesce(error, '') <> ? order by started_at desc limit 1",
      of.source, of.job, std::string(name_of(ErrorKind::interrupted))));
}

std::vector<RunRecord> unfinished_runs(Connection& db) { return runs_where(db, "where finished_at is null"); }

std::vector<RunRecord> latest_runs(Connection& db, int64_t count, const std::optional<string>& source,
                                   Instant started_before) {
  if (!source) return runs_where(db, "where started_at < ? order by started_at desc limit ?", started_before, count);
  return runs_where(db, "where source = ? and started_at < ? order by started_at desc limit ?", source, started_before,
                    count);
}

std::vector<std::pair<RunStatus, Instant>> transitions(Connection& db, const string& run_id) {
  auto passed = db.select_as<std::pair<RunStatus, Instant>, RunStatus, Instant>(
      "select status, entered_at from run_transitions where run_id = ?", run_id);
  std::ranges::sort(passed);
  return passed;
}

void record_findings(Connection& db, const RunRecord& run, const Findings& findings) {
  for (const auto& [subject, finding] : findings.all()) {
    db.execute("insert into data_quality_results values (?, ?, ?, ?, ?, ?, ?, ?, ?) on conflict do nothing", run.id,
               run.of.source, subject.first, subject.second, finding.grade, finding.examined, finding.faults,
               finding.detail, wall_clock());
  }
}

Findings findings_of(Connection& db, const string& run_id) {
  Findings findings;
  for (auto& [table, check, grade, examined, faults, detail] :
       db.select<string, string, Grade, int64_t, int64_t, string>(
           "select table_name, check_name, result, examined, faults, detail from data_quality_results where run_id = ?",
           run_id)) {
    findings.add(table, check, {grade, examined, faults, std::move(detail)});
  }
  return findings;
}

void forget_idle_runs(Connection& db, const JobId& of, Instant from, Instant to) {
  for (const auto& run_id : db.column<string>(
           "delete from job_runs where source = ? and job = ? and started_at between ? and ? and status = 'completed' "
           "and kind = 'run' and rows_added + rows_changed + rows_removed + quarantined = 0 returning run_id",
           of.source, of.job, from, to)) {
    db.execute("delete from run_transitions where run_id = ?", run_id);
    db.execute("delete from data_quality_results where run_id = ?", run_id);
  }
}

}  // namespace headwater::catalog
