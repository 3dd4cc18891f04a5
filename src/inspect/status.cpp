#include "inspect/status.h"

#include <fmt/ranges.h>

#include "catalog/quarantine.h"
#include "catalog/raw_index.h"
#include "catalog/table_files.h"
#include "catalog/units.h"
#include "inspect/health.h"
#include "live/live.h"
#include "raw/sidecar.h"

namespace headwater {
namespace {

using std::string;

struct Holdings {
  std::optional<Date> latest_day;
  std::int64_t quarantined = 0, older_parser = 0;
  std::optional<std::int64_t> rows, table_bytes;  // nothing for tables that it shares with other sources
};

using Writers = std::map<const Table*, int>;

Holdings holdings_of(Connection& db, const Source& source, const Writers& writers) {
  Holdings held;
  for (const auto& job : source.jobs) {
    const Work work{source, *job};
    if (const auto days = UnitBook::checkpoints(db, work.id).extent())
      held.latest_day = std::max(held.latest_day, Maybe<Date>(days->last));
    held.quarantined += catalog::count_open_quarantine(db, work.id);
    held.older_parser += catalog::count_older_parser(db, work.id, work.info.parser_version);
    for (const Table* table : work.info.tables) {
      if (writers.contains(table) && writers.at(table) > 1) continue;
      std::int64_t rows = held.rows.value_or(0);
      std::int64_t bytes = held.table_bytes.value_or(0);
      for (const auto& file : catalog::live_files(db, *table, false)) {
        rows += file.versions == Versions::current ? file.rows : 0;
        bytes += file.size;
      }
      held.rows = rows;
      held.table_bytes = bytes;
    }
  }
  return held;
}

struct RawSize {
  std::map<Date, std::int64_t> by_day;  // of the days that are whole
  std::int64_t total = 0;
};

// From the catalog as far as that knows, since a year of raw is slow to list.
RawSize raw_size_of(const Workspace& workspace, const string& source) {
  RawSize raw{workspace.catalog().read([&](Connection& db) { return catalog::raw_bytes_by_day(db, source); })};
  raw.total = std::ranges::fold_left(raw.by_day | std::views::values,
                                     workspace.files().size_of(raw_folder(source) + "/_kept"), std::plus());
  return raw;
}

// Raw written in the last week, with the tables taken to grow in step.
std::int64_t daily_growth(const RawSize& raw, std::int64_t table_bytes) {
  if (raw.by_day.empty() || raw.total == 0) return 0;
  const Date today = utc_date(wall_clock());
  const Days week = Days{today - 6 * one_day, today}.clipped_to({raw.by_day.begin()->first, today});
  double recent = 0;
  for (const auto& [day, bytes] : raw.by_day) recent += week.contains(day) ? static_cast<double>(bytes) : 0;
  const double with_tables = recent * static_cast<double>(raw.total + table_bytes) / static_cast<double>(raw.total);
  return static_cast<std::int64_t>(with_tables) / std::max(week.count(), 1L);
}

// For people, and for programs.
std::pair<string, Json> budget_use(const Workspace& workspace, const Source& source) {
  std::vector<string> texts;
  Json uses = Json::array();
  for (const auto& [rate, spent] : workspace.budget_of(source).use(wall_clock())) {
    texts.push_back(fmt::format("{} of {}", spent, format_rate(rate)));
    uses.push_back({{"limit", format_rate(rate)}, {"spent", spent}, {"allowed", rate.count}});
  }
  return {texts.empty() ? "off" : fmt::to_string(fmt::join(texts, ", ")), uses};
}

}  // namespace

Report status(const Workspace& workspace, bool check, const Source* only) {
  using enum Report::Look;
  Report report{{{"source"},
                 {"provider", hidden},
                 {"health", state},
                 {"detail"},
                 {"last_success_at", time},
                 {"latest_day"},
                 {"missing", count},
                 {"quarantined", count},
                 {"from_older_parser", hidden},
                 {"budget"},
                 {"budgets", hidden},
                 {"rows", count},
                 {"raw_bytes", size},
                 {"table_bytes", size},
                 {"growth_bytes_per_day", hidden},
                 {"days_until_full", hidden}}};
  Writers writers;
  for (const auto& source : workspace.sources) {
    for (const Table* table : source.provider->tables) ++writers[table];
  }
  std::int64_t growth = 0;
  for (const auto& source : workspace.sources) {
    if (only != nullptr && only != &source) continue;
    Condition condition = condition_of(workspace, source);
    const Holdings held = workspace.catalog().read([&](Connection& db) { return holdings_of(db, source, writers); });
    RawSize raw;
    try {
      raw = raw_size_of(workspace, source.name);
    } catch (const Error& error) {  // one source's folder must not hide how the others are
      if (workspace.files().is_outage(error)) throw;
      condition.health = std::max(condition.health, Health::failing);
      condition.detail = error.what();
    }
    if (check && condition.health > Health::ok) report.exit = Exit::faults;
    if (held.older_parser > 0) {
      report.notes.push_back(
          fmt::format("{} of {} came through an older parser; `headwater replay {}` brings the tables up to date",
                      format_count(held.older_parser, "capture"), source.name, source.name));
      if (condition.detail.empty()) condition.detail = "some data came from an older parser";
    }

    const auto its_growth = daily_growth(raw, held.table_bytes.value_or(0));
    growth += its_growth;
    const auto [budget, budgets] = budget_use(workspace, source);
    report.add(source.name, source.provider->name, condition.health, condition.detail, condition.last_success_at,
               held.latest_day, condition.missing, held.quarantined, held.older_parser, budget, budgets, held.rows,
               raw.total, held.table_bytes, its_growth, Json());
  }
  if (const auto fault = workspace.live.redis_fault()) {
    report.notes.push_back(*fault);
    if (check) report.exit = Exit::faults;
  }
  if (growth > 0 && only == nullptr) {
    const auto free = workspace.files().space().free;
    for (auto& row : report.rows) row.back() = free / growth;
    report.notes.push_back(fmt::format("the store grows by {} a day; at that rate the {} free last {}",
                                       format_size(growth), format_size(free), format_count(free / growth, "day")));
  }
  return report;
}

}  // namespace headwater
