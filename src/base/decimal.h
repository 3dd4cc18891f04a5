#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/short_text.h"

namespace headwater {

using Int128 = __int128;

// An exact figure of `Digits` digits, `Scale` of them after the point, held as a count of the smallest unit.
template <class Integer, int Digits, int Scale>
struct Decimal {
  static constexpr int digits = Digits;
  static constexpr int scale = Scale;
  Integer units = 0;
  auto operator<=>(const Decimal&) const = default;
};
using Decimal18 = Decimal<std::int64_t, 18, 6>;
using Decimal38 = Decimal<Int128, 38, 10>;

// Reads [sign]digits[.digits][e[sign]digits] as a count of 10^-scale. It never rounds: text that is no number throws
// `unparsable`, and a figure that does not fit throws `schema_violation`.
Int128 parse_scaled(std::string_view text, int digits, int scale);

// With all `scale` places: "12.500000".
std::string format_scaled(Int128 units, int scale);

constexpr Int128 power_of_ten(int exponent) { return exponent == 0 ? 1 : 10 * power_of_ten(exponent - 1); }

template <class D>
D parse_decimal(std::string_view text) {
  using Integer = decltype(D::units);
  constexpr auto one = static_cast<Integer>(power_of_ten(D::scale));
  // Most figures are short whole numbers, which cannot overflow.
  if (const auto whole = value_of_digits(text); whole >= 0 && text.size() <= D::digits - D::scale) return {whole * one};
  return {static_cast<Integer>(parse_scaled(text, D::digits, D::scale))};
}

}  // namespace headwater
