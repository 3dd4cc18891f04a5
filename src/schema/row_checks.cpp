#include "schema/row_checks.h"

#include <algorithm>

#include "base/error.h"
#include "base/strings.h"
#include "formats/text.h"

namespace headwater {
namespace {

bool is_storable(Text text) { return !text.contains('\0') && is_utf8(text); }

bool is_plain_ascii(Text text) {
  unsigned char seen = 0;
  for (const char c : text) seen |= static_cast<unsigned char>(c);
  return seen < 0x80 && !text.contains('\0');
}

void require_storable(const Column& column, const Cells& cells) {
  if (column.type == Type::text && !is_plain_ascii(cells.heap())) {
    for (std::size_t row = 0; row < cells.size(); ++row) {
      if (is_storable(cells.text(row))) continue;
      throw Error(ErrorKind::schema_violation, "{} holds {}, which is not text", column.name, excerpt(cells.text(row)));
    }
  }
  if (column.role == Role::system || (column.type != Type::date && column.type != Type::instant)) return;
  const auto [low, high] = cells.word_bounds();
  for (const auto word : {low, high}) {
    if (all_days.contains(column.type == Type::date ? from_day_number(word) : utc_date(from_micros(word)))) continue;
    throw Error(ErrorKind::schema_violation, "{} holds a date outside the years 1 to 9999", column.name);
  }
}

}  // namespace

void Findings::add(std::string_view table, std::string_view check, const Finding& finding) {
  auto& sum = all_[{std::string(table), std::string(check)}];
  sum.examined += finding.examined;
  sum.faults += finding.faults;
  if (finding.grade > sum.grade || sum.detail.empty()) sum.detail = finding.detail;
  sum.grade = std::max(sum.grade, finding.grade);
}

void Findings::add(const Findings& others) {
  for (const auto& [subject, finding] : others.all_) add(subject.first, subject.second, finding);
}

Finding make_keys_unique(const Table& table, Rows& rows) {
  Finding finding{.examined = std::ssize(rows)};
  if (rows.keys_ascend()) return finding;
  RowList kept;
  const Cells& fetch = rows[table.fetch_id()];
  for (const RowIndex row : rows.key_order()) {
    if (kept.empty() || rows.compare_key(kept.back(), rows, row) != 0) {
      kept.push_back(row);
      continue;
    }
    const RowIndex other = kept.back();
    const bool clash = fetch.word(row) == fetch.word(other) && !rows.same(Role::value, row, rows, other);
    const Grade grade = clash ? Grade::failed : Grade::warning;
    if (grade > finding.grade) {
      finding.grade = grade;
      finding.detail = rows.show_key(row) + (clash ? " occurs twice with different values" : " is repeated");
    }
    ++finding.faults;
    if (fetch.word(row) > fetch.word(other)) kept.back() = row;
  }
  rows = rows.take(kept);
  return finding;
}

Finding check_null_ratio(const Rows& rows) {
  constexpr std::size_t fewest_to_judge = 20;
  Finding finding{.examined = std::ssize(rows)};
  for (std::size_t column = 0; column < rows.columns().size() && rows.size() >= fewest_to_judge; ++column) {
    const auto& declared = rows.columns()[column];
    const auto nulls = rows[column].null_count();
    if (static_cast<double>(nulls) <= declared.options.most_null * static_cast<double>(rows.size())) continue;
    finding.grade = Grade::failed;
    finding.faults += static_cast<std::int64_t>(nulls);
    finding.detail = fmt::format("{} is empty in {} of {} rows", declared.name, nulls, rows.size());
  }
  return finding;
}

Finding check_times(const Table& table, const Rows& rows) {
  Finding finding{.examined = std::ssize(rows)};
  const auto available = table.find("available_at");
  if (!available) return finding;
  // Filings accepted on a Friday evening bear the next working day's date, so allow for a long weekend.
  constexpr std::int64_t slack = Duration(5 * one_day).count();
  const Cells& dated = rows[table.age_column()];
  const std::int64_t unit = dated.type() == Type::date ? Duration(one_day).count() : 1;
  const bool has_own_date = table.age_column() != table.known_from();
  const auto known_from = rows[table.known_from()].words();
  for (std::size_t row = 0; const std::int64_t at : rows[*available].words()) {
    const bool early = has_own_date && at + slack < dated.word(row) * unit;
    if ((early || at - slack > known_from[row]) && finding.faults++ == 0) {
      finding.grade = Grade::warning;
      finding.detail = fmt::format("{} is available from {}, {}", rows.show_key(row), rows[*available].show(row),
                                   early ? "before its own date" : "after it was fetched");
    }
    ++row;
  }
  return finding;
}

void require_storable(const Rows& rows) {
  for (std::size_t column = 0; column < rows.columns().size() && !rows.empty(); ++column) {
    require_storable(rows.columns()[column], rows[column]);
  }
}

}  // namespace headwater
