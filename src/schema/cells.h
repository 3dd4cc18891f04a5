#pragma once

#include <algorithm>
#include <bit>
#include <compare>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "base/short_text.h"
#include "schema/column.h"

namespace headwater {

using RowIndex = std::uint32_t;

// The values of one column, a 64-bit word for each row. A number, date or instant is its word. Text and 38-digit
// decimals lie in a heap, and the word holds their place and size; so rows that share a value can share its bytes.
class Cells {
 public:
  static constexpr std::size_t most_heap_bytes = 1UZ << 31;

  explicit Cells(Type type) : type_(type) {}

  void add(Integer value) { words_.push_back(value); }
  void add(double value) { words_.push_back(std::bit_cast<std::int64_t>(value)); }
  void add(std::same_as<bool> auto value) { words_.push_back(value ? 1 : 0); }
  void add(Date value) { words_.push_back(to_day_number(value)); }
  void add(Instant value) { words_.push_back(to_micros(value)); }
  void add(Decimal18 value) { words_.push_back(value.units); }
  void add(Decimal38 value) { words_.push_back(store({reinterpret_cast<const char*>(&value.units), sizeof(Int128)})); }
  void add(Text value) { words_.push_back(store(value)); }
  template <class T>
  void add(const Maybe<T>& value) {
    value ? add(*value) : add_null();
  }
  void add_null();

  // Like `add`, but a value that was seen lately is not stored again.
  void add_repeating(Text value);

  // Grows to `size` rows by repeating the last.
  void repeat_last(std::size_t size);
  void truncate(std::size_t size);
  void reserve(std::size_t size) { words_.reserve(size); }
  void append(const Cells& from, std::span<const RowIndex> rows);

  [[nodiscard]] Type type() const { return type_; }
  [[nodiscard]] std::size_t size() const { return words_.size(); }
  [[nodiscard]] std::size_t bytes() const { return (words_.size() * sizeof(std::int64_t)) + heap_.size(); }
  [[nodiscard]] bool uses_heap() const { return type_ == Type::text || type_ == Type::decimal38; }
  [[nodiscard]] std::size_t null_count() const;
  [[nodiscard]] bool is_null(std::size_t row) const { return row < nulls_.size() && nulls_[row] != 0; }

  // A null reads as zero, or as empty text.
  [[nodiscard]] std::span<const std::int64_t> words() const { return words_; }
  [[nodiscard]] std::span<std::int64_t> words() { return words_; }
  [[nodiscard]] std::int64_t word(std::size_t row) const { return words_[row]; }
  [[nodiscard]] double real(std::size_t row) const { return std::bit_cast<double>(words_[row]); }
  [[nodiscard]] Text text(std::size_t row) const { return stored(words_[row]); }
  [[nodiscard]] Text heap() const { return {heap_.data(), heap_used_}; }
  [[nodiscard]] std::pair<std::int64_t, std::int64_t> word_bounds() const;  // the least and the greatest
  [[nodiscard]] Int128 decimal_units(std::size_t row) const;

  // For people: as SQL would print it.
  [[nodiscard]] std::string show(std::size_t row) const;

  // Text is ordered by its bytes.
  [[nodiscard]] std::strong_ordering compare(std::size_t row, const Cells& other, std::size_t other_row) const {
    if (!uses_heap()) return words_[row] <=> other.words_[other_row];
    const Text ours = text(row);
    const Text theirs = other.text(other_row);
    if (const auto order = lead_of(ours) <=> lead_of(theirs); order != 0) return order;
    return std::min(ours.size(), theirs.size()) <= slack ? ours.size() <=> theirs.size() : ours <=> theirs;
  }
  [[nodiscard]] bool equal(std::size_t row, const Cells& other, std::size_t other_row) const {
    return (uses_heap() ? text(row) == other.text(other_row) : words_[row] == other.words_[other_row]) &&
           is_null(row) == other.is_null(other_row);
  }

 private:
  static constexpr std::size_t slack = sizeof(std::uint64_t);  // a whole word can be read or written at the heap's end

  // A text that was added lately. Its first and last eight bytes nearly always settle whether another is the same.
  struct Recent {
    std::uint64_t head = 0, tail = 0;
    std::int64_t word = 0;
  };

  // The first eight bytes of a stored text, as a number that orders as they do.
  static std::uint64_t lead_of(Text stored) {
    const auto bits = 4 * std::min(stored.size(), slack);  // two shifts, as one of 64 bits is undefined
    return std::byteswap(load_word(stored.begin())) & ~(~std::uint64_t{0} >> bits >> bits);
  }
  [[nodiscard]] Text stored(std::int64_t word) const {
    return {heap_.data() + (word >> 32), static_cast<std::uint32_t>(word)};
  }
  std::int64_t store(Text value) {
    if (heap_used_ + value.size() + slack > heap_.size()) [[unlikely]] {
      grow_heap(value.size() + slack);
    }
    if (value.size() <= slack) {
      const std::uint64_t all = first_word(value);
      std::memcpy(heap_.data() + heap_used_, &all, sizeof all);
    } else {
      value.copy(heap_.data() + heap_used_, value.size());
    }
    return static_cast<std::int64_t>((std::exchange(heap_used_, heap_used_ + value.size()) << 32) | value.size());
  }
  void grow_heap(std::size_t extra);

  Type type_;
  std::vector<std::int64_t> words_;
  std::string heap_ = std::string(slack, '\0');
  std::size_t heap_used_ = 0;
  std::vector<std::uint8_t> nulls_;  // reaches only as far as the last null
  std::vector<Recent> recent_;       // by a hash of the text
};

[[gnu::always_inline]] inline void Cells::add_repeating(Text value) {
  constexpr int slot_bits = 8;
  if (recent_.empty()) [[unlikely]] {
    recent_.resize(1 << slot_bits);
  }
  const std::uint64_t head = first_word(value);
  const std::uint64_t tail = value.size() > slack ? load_word(value.end() - slack) : 0;
  Recent& recent = recent_[scatter(head + std::rotl(tail, 29)) >> (64 - slot_bits)];
  const Text known = stored(recent.word);
  if (recent.head != head || recent.tail != tail || known.size() != value.size() ||
      (value.size() > 2 * slack && known != value)) {
    recent = {head, tail, store(value)};
  }
  words_.push_back(recent.word);
}

}  // namespace headwater
