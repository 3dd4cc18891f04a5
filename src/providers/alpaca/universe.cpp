#include "providers/alpaca/universe.h"

#include <algorithm>
#include <array>

#include "base/strings.h"
#include "formats/delimited.h"
#include "providers/alpaca/tables.h"

namespace headwater::alpaca {
namespace {

using Fields = DelimitedReader::Fields;

// Loose on purpose: Alpaca is the judge of a spelling, and `why` then quotes its verdict.
std::string as_symbol(Text written) {
  constexpr std::size_t longest = 24;
  const auto allowed = [](char c) { return (c >= 'A' && c <= 'Z') || is_digit(c) || Text(".-/_^$+=!*").contains(c); };
  auto symbol = to_upper(trim(written));
  if (!symbol.empty() && symbol.size() <= longest && std::ranges::all_of(symbol, allowed)) return symbol;
  throw Error(ErrorKind::usage, "{} is not a symbol", excerpt(written));
}

bool is_heading(Text field) {
  constexpr std::array<Text, 8> headings{"symbol",       "symbols",       "ticker",      "tickers",
                                         "tickersymbol", "tradingsymbol", "stocksymbol", "stockticker"};
  return std::ranges::contains(headings, heading_key(field));
}

std::size_t filled(Fields fields) { return fields.size() - std::ranges::count(fields, Text()); }

// A list with no heading must be one column, or one row.
void read_bare_list(const Bytes& file, std::set<std::string>& symbols) {
  // With one separator for all, the first row is never passed over as a title.
  std::string text(file.view());
  std::ranges::replace_if(text, [](char c) { return Text("\t,;").contains(c); }, '|');
  auto reader = DelimitedReader::open(Bytes(std::move(text)), [](Fields) { return true; });
  std::size_t rows = 0;
  std::size_t widest = 0;
  for (bool more = reader.has_value(); more; more = reader->next()) {
    widest = std::max(widest, filled(reader->fields()));
    if (++rows > 1 && widest > 1) throw Error(ErrorKind::usage, "it has several columns, and none is headed Symbol");
    for (const Text field : reader->fields()) {
      if (!field.empty()) symbols.insert(as_symbol(field));
    }
  }
}

void read_list(const Bytes& file, std::set<std::string>& symbols) {
  auto reader = DelimitedReader::open(file, [](Fields fields) { return std::ranges::any_of(fields, is_heading); });
  if (!reader) return read_bare_list(file, symbols);
  const std::size_t column = std::ranges::find_if(reader->fields(), is_heading) - reader->fields().begin();
  while (reader->next()) {
    const Text field = column < reader->fields().size() ? reader->fields()[column] : "";
    try {
      if (!field.empty() && !is_heading(field) && heading_key(field) != "total") symbols.insert(as_symbol(field));
    } catch (const Error& error) {
      throw error.within(fmt::format("line {}", reader->line()));
    }
  }
}

// The list of assets also holds CUSIPs and names such as ABCD_DELISTED, which the data host refuses.
bool can_have_bars(Text symbol) {
  return std::ranges::all_of(symbol, [](char c) { return (c >= 'A' && c <= 'Z') || c == '.'; });
}

}  // namespace

Universe::Universe(Settings& settings)
    : none_listed_(
          settings.problem("symbols", "is not set").with_hint(R"(give a list, "all", or symbols_file = "FILE")")) {
  const auto written = settings.texts("symbols").value_or(std::vector<std::string>());
  const auto file = settings.file("symbols_file");
  all_ = written == std::vector<std::string>{"all"};  // ALL is Allstate
  if (all_ && file) throw settings.problem("symbols_file", R"(would be ignored, since `symbols` is "all")");
  try {
    for (const auto& symbol : written) listed_.insert(as_symbol(symbol));
  } catch (const Error& error) {
    throw settings.problem("symbols", fmt::format("is wrong: {}", error.what()));
  }
  try {
    if (file) read_list(*file, listed_);
    if (file && listed_.empty()) throw Error(ErrorKind::usage, "it holds no symbol");
  } catch (const Error& error) {
    throw settings.problem("symbols_file", fmt::format("cannot be used: {}", error.what()))
        .with_hint("save it as CSV, with the symbols in a column headed Symbol or Ticker");
  }
}

std::vector<std::string> Universe::symbols(Planner& planner) const {
  if (listed_.empty()) throw Error(none_listed_);
  if (!all_) return {listed_.begin(), listed_.end()};
  std::set<std::string> found;
  planner.require("alpaca_reference_sync");
  planner.rows(assets, [&](const Rows& rows) {
    const Cells& symbols = rows.at("symbol");
    for (const RowIndex row : rows.all()) {
      if (can_have_bars(symbols.text(row))) found.emplace(symbols.text(row));
    }
  });
  return {found.begin(), found.end()};
}

}  // namespace headwater::alpaca
