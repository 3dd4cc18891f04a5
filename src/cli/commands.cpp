#include <tuple>

#include "app/articles.h"
#include "app/collecting.h"
#include "app/documents.h"
#include "app/records.h"
#include "app/upkeep.h"
#include "base/strings.h"
#include "cli/calendar.h"
#include "cli/command.h"
#include "cli/company_commands.h"
#include "cli/news_commands.h"
#include "cli/reference_commands.h"
#include "cli/serve_command.h"
#include "cli/sql_command.h"
#include "inspect/check.h"
#include "inspect/coverage.h"
#include "inspect/lineage.h"
#include "inspect/stats.h"
#include "inspect/status.h"
#include "inspect/verify.h"
#include "inspect/why.h"

namespace headwater {
namespace {

using Parameter = Command::Parameter;

Parameter jobs() { return {"[NAME...]", "sources or jobs; all enabled sources if none is named"}; }
Parameter from() { return {"--from DATE", "the first day, by the provider's calendar"}; }
Parameter to() { return {"--to DATE", "the last day, included"}; }
Parameter as_of() {
  return {"--as-of TIME", "show what had been fetched by then; a bare date means the end of that UTC day"};
}

Parameter shard() {
  return {"--shard I/N", "do only share I of N, counted from 0; finish one job on all shards before the next"};
}

Report show_stats(Call& call) {
  if (call.flag("--hourly") && call.flag("--events"))
    throw Error(ErrorKind::usage, "give --hourly or --events, not both");
  if (call.flag("--events")) return recent_events(call.project().open());
  return (call.flag("--hourly") ? hourly_stats : total_stats)(call.project().open());
}

Report run(Call& call) {
  const RunOptions options{call.days(), {call.flag("--refetch"), call.flag("--wait")}, call.shard()};
  return (call.flag("--dry-run") ? app::dry_run : app::run)(call.project(), call.all("NAME"), options);
}

Report import(Call& call) {
  ImportOptions options{call.instant("--fetched-at")};
  if (const auto accession = call.maybe("--accession")) options.for_job.emplace_back("accession", *accession);
  // Files that share a time follow each other by microseconds, and must not spill into the next day.
  if (options.fetched_at && parse_date(call.text("--fetched-at"))) {
    options.fetched_at = std::min<Instant>(std::chrono::floor<std::chrono::seconds>(*options.fetched_at),
                                           std::max<Instant>(wall_clock(), utc_date(*options.fetched_at)));
  }
  return app::import(call.project(), call.text("SOURCE"), call.all("FILE") | std::ranges::to<std::vector<Path>>(),
                     options);
}

Report resume(Call& call) {
  for (const auto& name : call.all("SOURCE")) std::ignore = call.project().source(name);
  Report report;
  for (const auto& name : call.all("SOURCE")) {
    Report next = app::resume_source(call.project(), name);
    next.rows.insert_range(next.rows.begin(), report.rows);
    report = std::move(next);
  }
  return report;
}

Report show_coverage(Call& call) {
  const Source& source = call.project().source(call.text("SOURCE"));
  const DayLimits days = call.days();
  Report report = coverage(call.project().open(), source, days);
  if (call.format() != Format::table) return report;
  Output().write(draw_calendar(report, terminal_of_output()));
  return {};
}

Report show_lineage(Call& call) {
  Params filters;
  for (const auto& filter : call.all("COLUMN=VALUE")) {
    const auto equals = filter.find('=');
    if (equals == std::string::npos)
      throw Error(ErrorKind::usage, "{} is not COLUMN=VALUE", excerpt(filter)).with_hint("write it like symbol=AAPL");
    filters.emplace_back(filter.substr(0, equals), filter.substr(equals + 1));
  }
  const Workspace& workspace = call.project().open();
  return lineage(workspace, workspace.table(call.text("TABLE")), filters);
}

Report print_raw(Call& call) {
  Output output;
  app::raw_body(call.project(), call.text("SHA256"))->each_chunk([&](std::string_view chunk) {
    output.write_outside_bytes(chunk);
  });
  return {};
}

Report print_document(Call& call) {
  const Bytes document =
      app::document(call.project(), call.text("ID"), call.count("POSITION").value_or(1), call.flag("--text"));
  Output output;
  output.write_outside_bytes(document.view());
  if (call.flag("--text") && !document.view().ends_with('\n')) output.write("\n");
  return {};
}

std::vector<Command> collecting_commands() {
  return {
      {"init",
       "Write a commented headwater.toml and a .gitignore",
       {{"[PROVIDER...]", "the providers to set up; finra if none is named"}},
       {"init finra"},
       [](Call& call) { return app::init(call.folder(), call.providers(), call.all("PROVIDER")); }},
      {"run",
       "Collect what is owed",
       {jobs(),
        from(),
        to(),
        {"--refetch", "ask again for units that are done"},
        {"--dry-run", "say what would be asked for, and how long it takes at least"},
        {"--wait", "wait for a spent budget, however long"},
        shard()},
       {"run", "run finra --from 2024-01-01 --to 2024-06-30", "run finra --from 2024-03-05 --to 2024-03-05 --refetch"},
       run},
      {"import",
       "Take a provider's files from disk, as if they had been fetched",
       {{"SOURCE", "the source that they belong to"},
        {"FILE...", "the files"},
        {"--fetched-at TIME", "their place in fetch order; now if not given"},
        {"--accession ACCESSION", "the SEC filing that an XBRL file belongs to"}},
       {"import finra downloads/CNMSshvol*.txt",
        "import finra CNMSshvol20240102.txt --fetched-at 2024-01-02T23:30:00Z"},
       import},
      {"replay",
       "Derive tables from raw again, with no request",
       {jobs(), from(), to(), {"--dry-run", "count what would change, with examples"}, shard()},
       {"replay finra --dry-run", "replay finra --from 2024-01-01"},
       [](Call& call) {
         return app::replay(call.project(), call.all("NAME"), call.days(), call.shard(), call.flag("--dry-run"));
       }},
      {"sources list",
       "List the configured sources",
       {},
       {"sources list"},
       [](Call& call) { return app::list_sources(call.project()); }},
      {"sources resume",
       "Lift a source's pause, and have the next run ask again for what failed",
       {{"SOURCE...", "the sources"}},
       {"sources resume finra"},
       resume},
  };
}

std::vector<Command> reading_commands() {
  return {
      {"sql",
       "Run DuckDB SQL over the tables, their history and the catalog",
       {{"QUERY", "the SQL"},
        as_of(),
        {"--available-by TIME", "show what the public could have known by then"},
        {"-o,--output FILE", "write there; --format may also be parquet or arrow, and defaults to the file's ending"}},
       {R"(sql "select date, sum(short_volume) from finra_short_volume group by 1 order by 1")",
        R"(sql "from finra_short_volume where symbol = 'AAPL'" --as-of 2024-06-30 -o aapl.parquet)",
        R"(sql "show tables")"},
       sql_command},
      {"export",
       "Write a table's rows as a frozen folder of Parquet",
       {{"TABLE", "the table"}, {"-o,--output DIR", "a new folder (required)"}, as_of()},
       {"export finra_short_volume -o short-volume"},
       [](Call& call) {
         if (!call.flag("--output")) throw Error(ErrorKind::usage, "export needs a folder").with_hint("give -o DIR");
         return app::export_to(call.project(), call.text("TABLE"), call.path("--output"), call.instant("--as-of"));
       }},
      {"document cat",
       "Print one document of a filing",
       {{"ID", "an accession or receipt number, or a filing's id in `timeline`"},
        {"[POSITION]", "which document, from 1; the first if not given"},
        {"--text", "as plain text, without markup"}},
       {"document cat 0000320193-24-000123 --text", "document cat 0000320193-24-000123 12 > chart.jpg"},
       print_document},
  };
}

std::vector<Command> explaining_commands() {
  const Parameter of_source{"--source SOURCE", "only this source's"};
  const Parameter limit{"--limit COUNT", "how many of the newest; 50 if not given"};
  return {
      {"status",
       "Show each source's health, freshness, budget and disk use",
       {{"--check", "exit with 1 unless every enabled source is well"}},
       {"status", "status --check"},
       [](Call& call) { return status(call.project().open(), call.flag("--check")); }},
      {"runs",
       "List runs, or show one with its states and checks",
       {{"[RUN_ID]", "the run to show"}, of_source, limit},
       {"runs --limit 5"},
       [](Call& call) {
         if (call.flag("RUN_ID")) return app::show_run(call.project(), call.text("RUN_ID"));
         return app::list_runs(call.project(), call.maybe("--source"), call.count("--limit").value_or(50));
       }},
      {"stats",
       "Count each source's runs, requests and rows",
       {{"--hourly", "by the hour, for the last 24"}, {"--events", "how the last 1,000 runs ended"}},
       {"stats", "stats --hourly"},
       show_stats},
      {"coverage",
       "Draw a calendar of done, closed and missing days",
       {{"SOURCE", "the source"}, from(), to()},
       {"coverage finra --from 2024-01-01"},
       show_coverage},
      {"why",
       "Say why a day's data is there or not, and what happens next",
       {{"SOURCE", "the source"}, {"DATE", "the day"}, {"[KEY]", "a symbol, or a unit such as a facility"}},
       {"why finra 2024-11-28", "why finra 2024-11-29 BRK/B"},
       [](Call& call) {
         const Date day = call.date("DATE").value_or(Date());
         return why(call.project().open(), call.project().source(call.text("SOURCE")), day, call.maybe("KEY"));
       }},
      {"lineage",
       "Trace each version of some rows back to its raw body",
       {{"TABLE", "the table"}, {"COLUMN=VALUE...", "which rows"}},
       {"lineage finra_short_volume date=2024-01-02 symbol=AAPL"},
       show_lineage},
      {"raw list",
       "List the newest fetches and their bodies",
       {{"[SOURCE]", "only this source's"}, limit},
       {"raw list finra"},
       [](Call& call) {
         return app::list_raw(call.project(), call.maybe("SOURCE"), call.count("--limit").value_or(50));
       }},
      {"raw cat",
       "Print a stored body, byte for byte",
       {{"SHA256", "its hash, or the start of it"}},
       {"raw cat 9f2c41d07a | head"},
       print_raw},
  };
}

std::vector<Command> quality_commands() {
  const Parameter ids{"ID...", "from `quarantine list`"};
  return {
      {"quarantine list",
       "List the payloads that were set aside",
       {{"--all", "healed, released and discarded ones too"}},
       {"quarantine list"},
       [](Call& call) { return app::list_quarantine(call.project(), call.flag("--all")); }},
      {"quarantine show",
       "Show why a payload was set aside, and how it begins",
       {{"ID", ids.about}},
       {"quarantine show 5be0c7a913"},
       [](Call& call) { return app::show_quarantine(call.project(), call.text("ID")); }},
      {"quarantine release",
       "Vouch for a payload, and load it at its place in history",
       {ids},
       {"quarantine release 5be0c7a913"},
       [](Call& call) { return app::release_quarantine(call.project(), call.all("ID")); }},
      {"quarantine discard",
       "Write a payload off, and stop asking for its unit",
       {ids},
       {"quarantine discard 5be0c7a913"},
       [](Call& call) { return app::discard_quarantine(call.project(), call.all("ID")); }},
      {"check",
       "Run the five quality checks over what is stored",
       {jobs(), from(), to()},
       {"check finra"},
       [](Call& call) {
         return check_quality(call.project().open(), call.project().select(call.all("NAME")), call.days());
       }},
      {"verify",
       "Check raw, table files, manifests and PostgreSQL against each other",
       {{"--repair", "mend what can be mended"}},
       {"verify --repair"},
       [](Call& call) {
         return verify(call.flag("--repair") ? call.project().open_to_write() : call.project().open(),
                       call.flag("--repair"));
       }},
  };
}

std::vector<Command> upkeep_commands() {
  return {
      {"prune",
       "Apply keep_raw, max_raw_size and keep_rows",
       {{"[SOURCE...]", "all if none is named"}, {"--dry-run", "count what would go"}},
       {"prune --dry-run"},
       [](Call& call) {
         Report report = app::prune(call.project(), call.all("SOURCE"), call.flag("--dry-run"));
         app::forget_deleted_articles(call.project());
         return report;
       }},
      {"backup",
       "Copy the store, while runs go on",
       {{"DIR", "a new folder"}},
       {"backup /backups/monday"},
       [](Call& call) { return app::backup(call.project(), call.path("DIR")); }},
      {"restore",
       "Bring a backup back into an empty store",
       {{"DIR", "the backup"}},
       {"restore /backups/monday"},
       [](Call& call) { return app::restore(call.project(), call.path("DIR")); }},
      {"rebuild",
       "Make the catalog and the tables again from raw alone",
       {{"--force", "go on though raw is damaged"}},
       {"rebuild"},
       [](Call& call) { return app::rebuild(call.project(), call.flag("--force")); }},
      {"migrate",
       "Move a store to the configured database or storage",
       {},
       {"migrate"},
       [](Call& call) { return app::migrate(call.project()); }},
  };
}

}  // namespace

std::vector<Command> commands() {
  std::vector<Command> all;
  for (const auto group : {collecting_commands, serve_commands, reading_commands, company_commands, news_commands,
                           explaining_commands, quality_commands, upkeep_commands, reference_commands})
    all.append_range(group());
  return all;
}

}  // namespace headwater
