#include "query/views.h"

#include <fmt/ranges.h>

namespace headwater {
namespace {

using std::string;

string instant(Instant time) { return fmt::format("timestamptz '{}'", format_instant(time)); }

struct Fetched {
  string rows, history;
};

Fetched fetched(const Table& table, const std::vector<TableFile>& files, Scans& scans, std::optional<Instant> as_of) {
  const auto current = scans.of(table, Versions::current, files);
  auto history = fmt::format("select *, null::timestamptz as _known_to from ({}) union all {}", current,
                             scans.of(table, Versions::closed, files));
  if (!as_of) return {current, history};
  history = fmt::format(
      "select * replace (case when _known_to <= {0} then _known_to end as _known_to) from ({1}) "
      "where _known_from <= {0}",
      instant(*as_of), history);
  return {fmt::format("select * exclude (_known_to) from ({}) where _known_to is null", history), history};
}

// A correction keeps its time. It is known by that time, which is no earlier than the end of the key's first version.
string with_exact_times(const Table& table, const string& versions, const string& closed, const TimeSource& times,
                        const string& exact) {
  return fmt::format(
      "select own.* replace (case when first_closed <= least(own._known_from, own.available_at) then own.available_at "
      R"(else coalesce(exact."{0}", own.available_at) end as available_at) from ({1}) own )"
      "left join (select {2}, min(_known_to) as first_closed from ({3}) group by all) earlier using ({2}) "
      R"(left join ({4}) exact on exact."{5}" = own."{5}")",
      times.column, versions, listed(table.key(), quoted_name), closed, exact, times.key);
}

// Of the versions that were public at one time, a fact has several only if it spans keys, or hindsight made one.
string one_row_a_fact(const Table& table) {
  const auto& fact_key = table.options().fact_key;
  if (fact_key.empty() && !std::ranges::contains(table.columns(), Role::hindsight, &Column::role)) return "";
  const auto partition =
      fact_key.empty() ? listed(table.key(), quoted_name) : fmt::format("\"{}\"", fmt::join(fact_key, "\", \""));
  // A late correction to an old report does not outrank a newer report.
  const auto& dated_by = table.options().dated_by;
  const auto newest = fact_key.empty() || dated_by.empty() ? "" : fmt::format("\"{}\" desc, ", dated_by);
  return fmt::format(" qualify row_number() over (partition by {} order by {}{} desc, {}, _known_from desc) = 1",
                     partition, newest, table.find("available_at") ? "available_at" : "_known_from",
                     listed(table.key(), [](const Column& column) { return quoted_name(column) + " desc"; }));
}

}  // namespace

string table_views(const Table& table, const std::vector<TableFile>& files, Scans& scans, const Clocks& clocks,
                   const std::optional<TimeSource>& times) {
  auto [rows, history] = fetched(table, files, scans, clocks.as_of);
  if (times) {
    const auto exact = fetched(*times->table, times->files, scans, clocks.as_of).rows;
    const auto closed = scans.of(table, Versions::closed, files);
    rows = with_exact_times(table, rows, closed, *times, exact);
    history = with_exact_times(table, history, closed, *times, exact);
  }
  if (clocks.available_by) {
    const auto time = instant(*clocks.available_by);
    const auto known_then = [](const Column& column) {
      return column.role == Role::hindsight ? typed_null(column) : quoted_name(column);
    };
    history = fmt::format("select {} from ({}) where {} <= {}", listed(table.columns(Versions::closed), known_then),
                          history, table.find("available_at") ? "available_at" : "_known_from", time);
    rows = fmt::format("select * exclude (_known_to) from ({}) where _known_to is null or _known_to > {}{}", history,
                       time, one_row_a_fact(table));
  }
  return fmt::format("create view {0} as {1}; create view {0}_history as {2}", table.name(), rows, history);
}

}  // namespace headwater
