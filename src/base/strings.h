#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace headwater {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

// These work on ASCII and leave other bytes alone, whatever the locale.
std::string_view trim(std::string_view text);
std::string to_lower(std::string_view text);
std::string to_upper(std::string_view text);
bool equal_ignoring_case(std::string_view a, std::string_view b);

std::vector<std::string_view> split(std::string_view text, char separator);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

constexpr std::optional<std::string_view> unless_empty(std::string_view text) {
  return text.empty() ? std::nullopt : std::optional(text);
}

// The whole of `text` as a number, or nothing.
template <class Number = std::int64_t>
std::optional<Number> parse_number(std::string_view text) {
  Number value{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

// Outside text for an error message: in quotes, cut short, with unprintable bytes escaped.
std::string excerpt(std::string_view text, std::size_t most_bytes = 60);

// A hint for a mistyped name: the nearest of `known`, or the list if none is near.
std::string suggest(std::string_view typed, std::span<const std::string> known);

// Escapes all but the unreserved characters of RFC 3986.
std::string percent_encode(std::string_view text);

}  // namespace headwater
