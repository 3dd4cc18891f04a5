#include "formats/report.h"

#include <algorithm>

#include "base/strings.h"

namespace headwater {
namespace {

std::string spelled(const Json& value) {
  if (value.is_number_unsigned()) return std::to_string(value.get<std::uint64_t>());
  return value.is_number_integer() ? std::to_string(value.get<std::int64_t>()) : to_text(value);
}

std::string csv_field(const Json& value) {
  if (value.is_null()) return "";
  std::string text = value.is_string() ? value.get<std::string>() : spelled(value);
  if (value.is_string() && text.empty()) return "\"\"";
  const bool is_formula = std::string_view("=+-@\t\r").contains(text.front()) &&
                          !(text.size() > 1 && is_digit(text[1]) && parse_number<double>(text));
  if (is_formula) text.insert(0, "'");
  return text.find_first_of(",\"\r\n") == std::string::npos ? text : '"' + replace_all(text, "\"", "\"\"") + '"';
}

// Most values need no escaping, and setting up the library's writer takes longer than copying them.
void append_json(std::string& json, std::string_view text) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  std::ranges::all_of(text, is_plain) ? json.append("\"").append(text).append("\"") : json.append(to_text(text));
}

}  // namespace

Exit worse(Exit a, Exit b) {
  constexpr std::array order{Exit::wrong_call, Exit::faults, Exit::retry_later, Exit::done};
  return std::ranges::find(order, a) < std::ranges::find(order, b) ? a : b;
}

std::string json_row(const std::vector<Report::Column>& columns, const Report::Row& row) {
  std::string text = "{";
  for (std::size_t i = 0; i < columns.size(); ++i) {
    append_json(text.append(i == 0 ? "" : ","), columns[i].name);
    text += ':';
    if (row[i].is_string()) {
      append_json(text, row[i].get_ref<const std::string&>());
    } else {
      text += spelled(row[i]);
    }
  }
  return text + "}";
}

std::string csv_row(const Report::Row& row) {
  std::string line;
  for (std::size_t i = 0; i < row.size(); ++i) line.append(i == 0 ? "" : ",").append(csv_field(row[i]));
  return line + "\n";
}

}  // namespace headwater
