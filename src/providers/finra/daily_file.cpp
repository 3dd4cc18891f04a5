#include "providers/finra/daily_file.h"

#include <algorithm>

#include "base/quantities.h"
#include "base/short_text.h"
#include "base/strings.h"
#include "formats/delimited.h"
#include "formats/text.h"
#include "providers/finra/tables.h"

namespace headwater::finra {
namespace {

using Fields = DelimitedReader::Fields;

std::optional<DelimitedReader> open_file(const Bytes& file) {
  return DelimitedReader::open(decode_text(file), [](Fields fields) {
    return fields.size() >= 3 && (std::ranges::contains(fields, "symbol", heading_key) ||
                                  std::ranges::contains(fields, "shortvolume", heading_key));
  });
}

// Where each field lies in a row.
struct Layout {
  std::size_t date, symbol, short_volume, total_volume, market;
  std::optional<std::size_t> exempt_volume;  // files before 2011-02-28 have none
  std::size_t width;
};

Layout read_header(Fields header, Date day, const Sink& sink) {
  while (header.back().empty()) header = header.first(header.size() - 1);
  std::vector<Text> unknown(header.begin(), header.end());
  const auto find = [&](Text name) -> std::optional<std::size_t> {
    const auto found = std::ranges::find(unknown, heading_key(name), heading_key);
    if (found == unknown.end()) return {};
    *found = "";
    return found - unknown.begin();
  };
  const auto need = [&](Text name) {
    if (const auto position = find(name)) return *position;
    throw Error(ErrorKind::format_drift, "the header has no {} column", name);
  };
  const Layout layout{need("Date"),        need("Symbol"), need("ShortVolume"),
                      need("TotalVolume"), need("Market"), find("ShortExemptVolume"),
                      header.size()};
  for (const Text name : unknown) {
    if (!name.empty()) sink.suspect("the header has a column that we do not know: " + excerpt(name));
  }
  if (!layout.exempt_volume && day >= Date(2011y / 2 / 28)) sink.suspect("the header has no ShortExemptVolume column");
  return layout;
}

class RowReader {
 public:
  RowReader(const DelimitedReader& at_header, Text facility, Date day, Sink& sink)
      : layout_(read_header(at_header.fields(), day, sink)),
        resaved_(at_header.separator() != '|'),
        facility_(facility),
        day_(day),
        day_as_written_(format_compact_date(day)),
        published_(published_at(day)),
        sink_(sink),
        rows_(sink.rows(short_volume)) {}

  void expect(std::size_t rows) { rows_.expect(rows); }

  [[gnu::always_inline]] void add(Fields fields) {
    if (fields.size() != layout_.width) check_width(fields);
    if (!equal_bytes(fields[layout_.date], day_as_written_)) check_date(fields[layout_.date]);
    const Text& symbol = fields[layout_.symbol];
    if (symbol.empty()) throw Error(ErrorKind::missing_identifier, "the row has no symbol");
    if (symbol.back() == 'e' && equal_ignoring_case(symbol, "true")) {
      throw Error(ErrorKind::unparsable, "the symbol TRUE was saved as {}; use FINRA's own file", excerpt(symbol));
    }

    const Decimal18 sold_short = volume(fields[layout_.short_volume], "ShortVolume");
    const Decimal18 total = volume(fields[layout_.total_volume], "TotalVolume");
    const Text exempt_field = layout_.exempt_volume ? fields[*layout_.exempt_volume] : "";
    const auto exempt = exempt_field.empty() ? Maybe<Decimal18>() : volume(exempt_field, "ShortExemptVolume");
    if (exempt > sold_short || sold_short > total) {
      sink_.warn(short_volume, "volume_order",
                 fmt::format("{} on {} breaks exempt <= short <= total", excerpt(symbol), format_date(day_)));
    }
    const Text& market = fields[layout_.market];
    rows_.add(facility_, day_, symbol, sold_short, exempt, total, market.empty() ? Maybe<Text>() : market, published_);
  }

 private:
  void check_width(Fields fields) const {
    if (fields.size() > layout_.width && std::ranges::all_of(fields.subspan(layout_.width), &Text::empty)) return;
    throw Error(ErrorKind::unparsable, "the row has {} fields and the header {}{}", fields.size(), layout_.width,
                fields.size() < layout_.width ? "; the file may be cut off" : "");
  }

  void check_date(Text field) {
    if (!std::ranges::contains(date_readings(field), day_)) {
      throw Error(ErrorKind::unparsable, "the date is {} in the file for {}", excerpt(field), format_date(day_));
    }
    day_as_written_ = field;
  }

  [[gnu::always_inline]] Decimal18 volume(Text field, Text name) const {
    try {
      if (resaved_) refuse_reformatted(field);
      const auto shares = parse_decimal<Decimal18>(field);
      if (shares.units < 0) throw Error(ErrorKind::schema_violation, "{} is negative", excerpt(field));
      return shares;
    } catch (const Error& error) {
      throw error.within(name);
    }
  }

  // A spreadsheet may write 1234 as 1.234, or round it to 1.2E+03. Both would read as a figure, but the wrong one.
  void refuse_reformatted(Text field) const {
    const bool fractions_exist = day_ >= Date(2026y / 1 / 1);
    if (field.contains('E') || field.contains(',') ||
        (field.contains('.') && field.find('.') + 4 == field.size() && !fractions_exist)) {
      throw Error(ErrorKind::unparsable, "{} is ambiguous; save volumes as plain numbers, or use FINRA's own file",
                  excerpt(field));
    }
  }

  Layout layout_;
  bool resaved_;
  Text facility_;
  Date day_;
  std::string day_as_written_;
  Instant published_;
  Sink& sink_;
  decltype(sink_.rows(short_volume)) rows_;
};

// The last line counts the rows. A spreadsheet pads it with empty fields.
std::optional<std::int64_t> as_trailer(Fields fields) {
  if (fields.size() > 1 && !fields[0].empty() && !fields[1].empty()) return {};  // as in nearly every row
  auto filled = fields | std::views::filter(std::not_fn(&Text::empty));
  return std::ranges::distance(filled) == 1 ? parse_number(filled.front()) : std::nullopt;
}

}  // namespace

Instant published_at(Date day) { return new_york().at(day, 18h); }

void parse_daily_file(const Bytes& file, Text facility, Date day, Sink& sink) {
  auto reader = open_file(file);
  if (!reader) {
    const Text start = trim(file.view().substr(0, 200));
    throw Error(ErrorKind::unparsable, "the body is {}, not a short sale file: it begins {}",
                start.starts_with('<') ? "an HTML or XML page" : "something else", excerpt(start, 40));
  }
  RowReader rows(*reader, facility, day, sink);
  constexpr std::int64_t shortest_usual_row = 28;
  rows.expect(file.size() / shortest_usual_row);

  std::int64_t count = 0;
  std::optional<std::int64_t> trailer;
  for (; reader->next() && !(trailer = as_trailer(reader->fields())); ++count) {
    try {
      rows.add(reader->fields());
    } catch (const Error& error) {
      throw error.within(fmt::format("line {}", reader->line()));
    }
  }
  if (trailer != count) {
    throw Error(ErrorKind::unparsable, "the file is cut off or altered: it has {}, and {}", format_count(count, "row"),
                trailer ? "its trailer says " + format_count(*trailer) : "no trailer");
  }
  if (reader->next()) throw Error(ErrorKind::unparsable, "line {}: there is more after the trailer", reader->line());
  sink.complete(short_volume, Box(short_volume, {{"facility", facility}, {"date", day}}));
}

Glance glance_at(const Bytes& file) {
  auto reader = open_file(file.slice(0, 64 * kilobyte));
  if (!reader) return {};
  const std::size_t column = std::ranges::find(reader->fields(), "date", heading_key) - reader->fields().begin();
  const bool has_date = reader->next() && column < reader->fields().size();
  const auto readings = has_date ? date_readings(reader->fields()[column]) : std::vector<Date>();
  return {true, readings.size() == 1 ? std::optional(readings.front()) : std::nullopt};
}

}  // namespace headwater::finra
