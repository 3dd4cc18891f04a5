#include "schema/cells.h"

#include <algorithm>
#include <ranges>

#include "base/error.h"

namespace headwater {

void Cells::add_null() {
  nulls_.resize(words_.size());
  nulls_.push_back(1);
  words_.push_back(0);
}

void Cells::repeat_last(std::size_t size) {
  if (is_null(words_.size() - 1)) nulls_.resize(size, 1);
  words_.resize(size, words_.back());
}

void Cells::truncate(std::size_t size) {
  words_.resize(std::min(size, words_.size()));
  nulls_.resize(std::min(size, nulls_.size()));
}

void Cells::append(const Cells& from, std::span<const RowIndex> rows) {
  if (from.nulls_.empty() && !uses_heap()) {
    words_.append_range(rows | std::views::transform([words = from.words()](RowIndex row) { return words[row]; }));
    return;
  }
  std::int64_t last_theirs = 0;
  std::int64_t last_ours = 0;
  for (const RowIndex row : rows) {
    if (from.is_null(row)) {
      add_null();
    } else if (uses_heap()) {
      if (std::exchange(last_theirs, from.word(row)) != from.word(row)) last_ours = store(from.text(row));
      words_.push_back(last_ours);
    } else {
      words_.push_back(from.word(row));
    }
  }
}

std::size_t Cells::null_count() const { return std::ranges::count(nulls_, 1); }

// Unlike std::ranges::minmax, this has no branch for unordered values to mispredict.
std::pair<std::int64_t, std::int64_t> Cells::word_bounds() const {
  std::pair bounds(words_.front(), words_.front());
  for (const std::int64_t word : words_) bounds = {std::min(bounds.first, word), std::max(bounds.second, word)};
  return bounds;
}

Int128 Cells::decimal_units(std::size_t row) const {
  if (type_ == Type::decimal18) return word(row);
  Int128 units = 0;
  text(row).copy(reinterpret_cast<char*>(&units), sizeof units);
  return units;
}

std::string Cells::show(std::size_t row) const {
  if (is_null(row)) return "null";
  switch (type_) {
    case Type::text: return std::string(text(row));
    case Type::integer: return std::to_string(word(row));
    case Type::real: return fmt::to_string(real(row));
    case Type::boolean: return word(row) != 0 ? "true" : "false";
    case Type::date: return format_date(from_day_number(word(row)));
    case Type::instant: return format_instant(from_micros(word(row)));
    case Type::decimal18: return format_scaled(decimal_units(row), Decimal18::scale);
    case Type::decimal38: return format_scaled(decimal_units(row), Decimal38::scale);
  }
  std::unreachable();
}

void Cells::grow_heap(std::size_t extra) {
  if (heap_used_ + extra >= most_heap_bytes) {
    throw Error(ErrorKind::oversized, "one column of the payload holds more than {} bytes", most_heap_bytes);
  }
  const auto size = std::min(std::max(heap_used_ + extra, 2 * heap_.size()), most_heap_bytes - 1);
  heap_.resize_and_overwrite(size, [&](char* /*bytes*/, std::size_t /*capacity*/) { return size; });
}

}  // namespace headwater
