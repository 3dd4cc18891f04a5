#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

// Symbols, codes and figures are a few bytes long, and their lengths vary at random. A loop over such bytes costs a
// mispredicted branch, and a call of memcmp more than the comparison, so we handle them a machine word at a time.
namespace headwater {

static_assert(std::endian::native == std::endian::little);

template <class Word = std::uint64_t>
std::uint64_t load_word(const char* bytes) {
  Word word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

// The first eight bytes, with zeros for those that `text` lacks. It reads nothing past the end.
[[gnu::always_inline]] inline std::uint64_t first_word(std::string_view text) {
  const std::size_t size = text.size();
  if (size >= 8) return load_word(text.begin());
  if (size >= 4)
    return load_word<std::uint32_t>(text.begin()) | (load_word<std::uint32_t>(text.end() - 4) << (8 * (size - 4)));
  if (size == 0) return 0;
  const auto in_place = [&](std::size_t at) { return load_word<std::uint8_t>(&text[at]) << (8 * at); };
  return in_place(0) | in_place(size / 2) | in_place(size - 1);
}

// Fibonacci hashing: each bit of `word` reaches the top bits, so take a slot's number from there.
constexpr std::uint64_t scatter(std::uint64_t word) { return word * 0x9E37'79B9'7F4A'7C15; }

inline bool equal_bytes(std::string_view a, std::string_view b) {
  return a.size() == b.size() && (a.size() <= 8 ? first_word(a) == first_word(b) : a == b);
}

// The value of 1 to 16 digits, and -1 for any other text. GCC would pass an optional through memory, which costs more
// than all the rest.
[[gnu::always_inline]] inline std::int64_t value_of_digits(std::string_view text) {
  constexpr std::uint64_t each_byte = 0x0101'0101'0101'0101;
  std::uint64_t strays = 0;
  const auto value_of = [&](std::string_view up_to_eight) {
    std::uint64_t digits = (first_word(up_to_eight) ^ (each_byte * '0')) << (64 - (8 * up_to_eight.size()));
    strays |= ((digits + (each_byte * (0x80 - 10))) | digits) & (each_byte * 0x80);
    digits = ((digits * 10) + (digits >> 8)) & 0x00FF'00FF'00FF'00FF;
    digits = ((digits * 100) + (digits >> 16)) & 0x0000'FFFF'0000'FFFF;
    return ((digits * 10'000) + (digits >> 32)) & 0xFFFF'FFFF;
  };
  if (text.empty() || text.size() > 16) return -1;
  const std::size_t high = text.size() - 8;
  const auto value =
      text.size() <= 8 ? value_of(text) : (value_of(text.substr(0, high)) * 100'000'000) + value_of(text.substr(high));
  return strays == 0 ? static_cast<std::int64_t>(value) : -1;
}

}  // namespace headwater
