#include "formats/delimited.h"

#include <emmintrin.h>

#include <algorithm>
#include <array>
#include <bit>
#include <ranges>

#include "base/error.h"
#include "base/strings.h"

namespace headwater {
namespace {

// A bit for each of 64 bytes. The stops are what ends a plain row: line ends, blanks and quotes among them.
struct Marks {
  static constexpr std::size_t width = 64;
  static_assert(width <= Bytes::padding);
  std::uint64_t separators = 0, stops = 0;

  Marks(const char* text, char separator) {
#pragma GCC unroll 4
    for (std::size_t at = 0; at < width; at += sizeof(__m128i)) {
      const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(text + at));
      const auto bits = [at](__m128i found) { return static_cast<std::uint64_t>(_mm_movemask_epi8(found)) << at; };
      separators |= bits(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(separator)));
      stops |= bits(_mm_cmpeq_epi8(_mm_subs_epu8(bytes, _mm_set1_epi8('"')), _mm_setzero_si128()));
    }
    stops &= ~separators;
  }
};

std::optional<std::int64_t> month_number(std::string_view word) {
  constexpr std::array<std::string_view, 12> months{"january",   "february", "march",    "april",
                                                    "may",       "june",     "july",     "august",
                                                    "september", "october",  "november", "december"};
  const auto found =
      std::ranges::find_if(months, [&](auto name) { return word.size() >= 3 && name.starts_with(word); });
  return found == months.end() ? std::nullopt : std::optional(found - months.begin() + 1);
}

}  // namespace

DelimitedReader::DelimitedReader(Bytes text, char separator)
    : text_(std::move(text)), rest_(text_.view()), separator_(separator) {}

std::optional<DelimitedReader> DelimitedReader::open(const Bytes& text, const std::function<bool(Fields)>& is_header) {
  for (const char separator : {'|', '\t', ',', ';'}) {
    DelimitedReader reader(text, separator);
    for (int row = 0; row <= most_title_rows && reader.advance() && reader.unclosed_quote_line_ == 0; ++row) {
      if (is_header(reader.fields())) return reader;
    }
  }
  return {};
}

bool DelimitedReader::next() {
  const bool has_row = advance();
  if (unclosed_quote_line_ == 0) return has_row;
  throw Error(ErrorKind::unparsable, "line {}: a quote opens and is never closed", unclosed_quote_line_);
}

bool DelimitedReader::advance() {
  while (!rest_.empty()) {
    ++line_;
    if (!split_plain_row()) split_any_row();
    if (!std::ranges::all_of(fields_, &std::string_view::empty)) return true;
  }
  return false;
}

// The hot path. It gives up at a quote, a blank or the end of the text, whose padding is zeros or not ours.
bool DelimitedReader::split_plain_row() {
  fields_.clear();
  const char* const row = rest_.data();  // NOLINT(bugprone-suspicious-stringview-data-usage)
  const char* field = row;
  for (std::size_t at = 0; at < rest_.size() && at + Marks::width < most_fields; at += Marks::width) {
    const auto [separators, stops] = Marks(row + at, separator_);
    const std::uint64_t up_to_first_stop = stops ^ (stops - 1);
    for (auto ends = (separators | stops) & up_to_first_stop; ends != 0; ends &= ends - 1) {
      const char* const end = row + at + std::countr_zero(ends);
      fields_.emplace_back(field, end);
      field = end + 1;
    }
    if (stops == 0) continue;
    const std::size_t size = at + std::countr_zero(stops);
    if (size >= rest_.size() || (row[size] != '\r' && row[size] != '\n')) return false;
    rest_.remove_prefix(size);
    end_row();
    return true;
  }
  return false;
}

void DelimitedReader::split_any_row() {
  fields_.clear();
  unescaped_.clear();
  const std::string stops{separator_, '\r', '\n'};
  for (;; rest_.remove_prefix(1)) {
    if (fields_.size() == most_fields) {
      throw Error(ErrorKind::oversized, "line {} has more than {} fields", line_, most_fields);
    }
    while (rest_.starts_with(' ')) rest_.remove_prefix(1);
    const auto quoted = rest_.starts_with('"') ? std::optional(take_quoted_field()) : std::nullopt;
    const auto plain = rest_.substr(0, rest_.find_first_of(stops));
    rest_.remove_prefix(plain.size());
    if (quoted && !trim(plain).empty()) {
      fields_.push_back(trim(unescaped_.back().append(plain)));
    } else {
      fields_.push_back(trim(quoted.value_or(plain)));
    }
    if (!rest_.starts_with(separator_)) break;
  }
  end_row();
}

// RFC 4180: a doubled quote stands for one, and the field may span lines.
std::string_view DelimitedReader::take_quoted_field() {
  auto& field = unescaped_.emplace_back();
  for (;; field += '"') {
    rest_.remove_prefix(1);
    const auto piece = rest_.substr(0, rest_.find('"'));
    if (piece.size() == rest_.size()) unclosed_quote_line_ = line_;
    field += piece;
    line_ += std::ranges::count(piece, '\n');
    rest_.remove_prefix(std::min(piece.size() + 1, rest_.size()));
    if (!rest_.starts_with('"')) return field;
  }
}

void DelimitedReader::end_row() {
  if (rest_.starts_with('\r')) rest_.remove_prefix(1);
  if (rest_.starts_with('\n')) rest_.remove_prefix(1);
}

std::string heading_key(std::string_view heading) {
  auto key = to_lower(heading);
  std::erase_if(key, [](char c) { return std::string_view(" _-.").contains(c); });
  return key;
}

std::vector<Date> date_readings(std::string_view cell) {
  if (const auto date = parse_date(cell)) return {*date};
  auto spaced = to_lower(cell);
  std::ranges::replace_if(spaced, [](char c) { return std::string_view("/-.,").contains(c); }, ' ');
  auto words = split(spaced, ' ');
  std::erase(words, "");
  if (words.size() == 4 && (words[3] == "0:00" || words[3] == "00:00" || words[3] == "00:00:00")) words.pop_back();
  if (words.size() != 3) return {};

  std::vector<Date> readings;
  const auto try_order = [&](std::string_view year, std::string_view month, std::string_view day) {
    const auto short_year = year.size() == 2;
    const auto y = parse_number(year).value_or(-10'000);
    const auto century = y < 70 ? 2000 : 1900;
    const auto date =
        make_date(short_year ? y + century : y, month_number(month).value_or(parse_number(month).value_or(0)),
                  parse_number(day).value_or(0));
    if (date && (short_year || year.size() == 4) && !std::ranges::contains(readings, *date)) readings.push_back(*date);
  };
  if (words[0].size() == 4) try_order(words[0], words[1], words[2]);
  try_order(words[2], words[0], words[1]);
  try_order(words[2], words[1], words[0]);
  return readings;
}

}  // namespace headwater
