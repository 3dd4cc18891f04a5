#include "catalog/migrations.h"

#include <array>

#include "base/error.h"
#include "base/strings.h"

namespace headwater::catalog {
namespace {

constexpr std::string_view first = R"(
create table counters (name text primary key, value bigint not null);
insert into counters values ('clock', 0), ('generation', 0), ('store_id', 0), ('rebuilding', 0), ('article_edits', 0);
create table store_folder (path text not null);
create table stated_stamps (stamp bigint primary key, stated_at bigint not null);

create table job_runs (
  run_id text primary key, source text not null, job text not null, kind text not null, status text not null,
  error text, started_at bigint not null, finished_at bigint,
  requests bigint not null default 0, rows_added bigint not null default 0, rows_changed bigint not null default 0,
  rows_removed bigint not null default 0, rows_unchanged bigint not null default 0,
  quarantined bigint not null default 0);
create index job_runs_by_start on job_runs (started_at);
create index job_runs_by_job on job_runs (source, job, started_at);
create index job_runs_by_source on job_runs (source, started_at);
create index job_runs_unfinished on job_runs (run_id) where finished_at is null;
create table run_transitions (
  run_id text not null, status text not null, entered_at bigint not null, primary key (run_id, status));

create table source_status (
  source text primary key, first_run_at bigint not null, last_success_at bigint, pause_reason text, resume_at bigint,
  pruned_at bigint);
create table source_checkpoints (
  source text not null, job text not null, unit_key text not null, first_day bigint not null, last_day bigint not null,
  state text not null, detail text not null, cursor text not null, settled_at bigint not null,
  owed_again_at bigint not null, edition text not null, attempts bigint not null, payload text not null,
  repeats bigint not null, primary key (source, job, unit_key, last_day));
create index checkpoints_by_day on source_checkpoints (source, job, last_day, first_day);
create index checkpoints_with_cursors on source_checkpoints (source, job, settled_at) where cursor <> '';
create table unit_faults (
  source text not null, job text not null, unit_key text not null, first_day bigint not null, last_day bigint not null,
  state text not null, detail text not null, cursor text not null, settled_at bigint not null,
  owed_again_at bigint not null, edition text not null, attempts bigint not null, payload text not null,
  repeats bigint not null, primary key (source, job, unit_key, last_day));
create table plan_marks (
  source text not null, job text not null, basis text not null, generation bigint not null, primary key (source, job));
create table wanted_units (
  source text not null, job text not null, label text not null, unit text not null, primary key (source, job, label));
create table request_budgets (name text primary key, state text not null);
create table live_counters (
  hour_at bigint not null, source text not null, name text not null, value bigint not null,
  primary key (hour_at, source, name));
create table live_events (recorded_at bigint primary key, event text not null);
create table open_alerts (source text primary key, health text not null, fired_at bigint not null);

create table raw_logs (
  path text primary key, source text not null, log_day bigint not null, bytes_indexed bigint not null,
  is_open bigint not null);
create index raw_logs_by_source on raw_logs (source, log_day);
create index raw_logs_open on raw_logs (source) where is_open = 1;
create table raw_objects (
  sha256 text not null, source text not null, size bigint not null, pack text not null, pack_offset bigint not null,
  stored_size bigint not null, codec text not null, primary key (sha256, source));
create index raw_objects_by_pack on raw_objects (pack, pack_offset, stored_size);
create table fetches (
  fetch_id bigint primary key, source text not null, job text not null, run_id text not null,
  fetched_at bigint not null, url text not null, status bigint, error text, sha256 text, size bigint,
  open_task text, line text not null, last_capture_id bigint);
create index fetches_by_body on fetches (sha256, source);
create index fetches_by_source on fetches (source, fetch_id);
create index fetches_of_open_tasks on fetches (source, job) where open_task is not null;
create table captures (
  capture_id bigint primary key, source text not null, job text not null, run_id text not null,
  unit_key text not null, first_day bigint not null, last_day bigint not null, state text not null,
  line text not null, kept text);
create index captures_by_key on captures (source, job, unit_key, capture_id);
create index captures_by_day on captures (source, job, last_day, first_day);
create index captures_of_many_days on captures (source, job, last_day, first_day) where last_day - first_day > 100;
create index captures_pending on captures (source, job) where state = 'pending';

create table folds (
  capture_id bigint not null, part bigint not null, source text not null, job text not null, payload text not null,
  parser_version bigint not null, settings text not null, cause text, error text, settlements text not null,
  manifest_id bigint not null, rows_added bigint not null, rows_changed bigint not null,
  rows_removed bigint not null, rows_unchanged bigint not null, primary key (capture_id, part));
create index folds_by_payload on folds (payload, capture_id);
create index folds_by_parser on folds (source, job, parser_version);
create table extents (
  table_name text not null, partition_name text not null, capture_id bigint not null, part bigint not null,
  generation bigint not null, low bigint not null, high bigint not null, is_scope bigint not null, box text not null);
create index extents_by_capture on extents (capture_id, part);
create index extents_by_generation on extents (table_name, partition_name, generation);
create index extents_by_order on extents (table_name, partition_name, capture_id);
create index extents_by_place on extents (table_name, partition_name, high, low);
create index extents_of_scopes on extents (table_name, partition_name, high, low, box, capture_id) where is_scope = 1;
create table table_files (
  path text primary key, table_name text not null, partition_name text not null, versions text not null,
  row_count bigint not null, size bigint not null, checksum bigint not null, layout text not null,
  blocks text not null, generation bigint not null, sortings bigint not null, retired_at bigint);
create index table_files_live on table_files (table_name, partition_name) where retired_at is null;
create index table_files_retired on table_files (retired_at) where retired_at is not null;
create table write_manifests (
  manifest_id bigint primary key, run_id text not null, kind text not null, parser_version bigint not null,
  captures text not null, staged_files text not null, added_files text not null, removed_files text not null,
  committed_at bigint not null);
create index manifests_by_run on write_manifests (run_id);
create table postgres_copies (table_name text primary key, layout text not null, is_keyed bigint not null);

create table data_quality_results (
  run_id text not null, source text not null, table_name text not null, check_name text not null,
  result text not null, examined bigint not null, faults bigint not null, detail text not null,
  checked_at bigint not null, primary key (run_id, table_name, check_name));
create table quarantine_records (
  quarantine_id text primary key, source text not null, job text not null, run_id text not null,
  capture_id bigint not null, unit_key text not null, first_day bigint not null, last_day bigint not null,
  member text not null, cause text not null, detail text not null, url text not null, sha256 text not null,
  payload text not null, status text not null, quarantined_at bigint not null);
create index quarantine_by_unit on quarantine_records (source, job, unit_key);
)";

std::vector<std::string> tables_made_by(std::string_view step) {
  constexpr std::string_view opening = "create table ";
  std::vector<std::string> names;
  for (const auto line : split(step, '\n')) {
    if (line.starts_with(opening)) names.emplace_back(split(line.substr(opening.size()), ' ').front());
  }
  return names;
}

std::size_t steps_applied(Connection& db, std::size_t steps_known) {
  if (!db.has_table("schema_migrations")) return 0;
  const auto applied = db.value<std::size_t>("select max(version) from schema_migrations").value_or(0);
  if (applied <= steps_known) return applied;
  throw Error(ErrorKind::usage, "the catalog has version {}, from a newer Headwater; this one knows version {}",
              applied, steps_known)
      .with_hint("upgrade Headwater; nothing was changed");
}

}  // namespace

std::span<const std::string_view> migrations() {
  static constexpr std::array steps{first};
  return steps;
}

void migrate(Database& database, std::span<const std::string_view> steps) {
  if (database.read([&](Connection& db) { return steps_applied(db, steps.size()); }) == steps.size()) return;
  const bool postgres = database.kind() == "postgresql";
  database.write([&](Connection& db) {
    // The comment is how `erase` tells our tables from any that users made.
    const auto mark = [&](std::string_view table) {
      if (postgres) db.run_script(fmt::format("comment on table {} is 'Headwater catalog'", table));
    };
    if (postgres) {
      db.run_script("select pg_advisory_xact_lock(hashtext('headwater migration'))");
      // Creating a schema takes a right that using one does not, even with "if not exists".
      if (!db.value<int>("select 1 from pg_namespace where nspname = 'headwater'"))
        db.run_script("create schema headwater");
    }
    db.run_script(
        "create table if not exists schema_migrations (version bigint primary key, applied_at bigint not null)");
    mark("schema_migrations");
    for (auto version = steps_applied(db, steps.size()); version < steps.size(); ++version) {
      db.run_script(std::string(steps[version]));
      for (const auto& table : tables_made_by(steps[version])) mark(table);
      db.execute("insert into schema_migrations values (?, ?)", version + 1, wall_clock());
    }
  });
}

bool is_number_column(std::string_view table, std::string_view column) {
  const auto declares_it = [&](std::string_view statement) {
    return statement.contains(fmt::format("table {} ", table)) &&
           (statement.contains(fmt::format(" {} bigint", column)) ||
            statement.contains(fmt::format("({} bigint", column)));
  };
  return std::ranges::any_of(migrations(),
                             [&](auto step) { return std::ranges::any_of(split(step, ';'), declares_it); });
}

std::vector<std::string> table_names() {
  std::vector<std::string> names;
  for (const auto step : migrations()) names.append_range(tables_made_by(step));
  return names;
}

}  // namespace headwater::catalog
