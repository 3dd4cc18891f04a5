#pragma once

#include <simdjson.h>

#include <cstdint>
#include <cstring>
#include <functional>
#include <optional>
#include <string_view>

#include "base/bytes.h"
#include "base/short_text.h"

namespace headwater {

using JsonDocument = simdjson::ondemand::document;
using JsonValue = simdjson::ondemand::value;
using JsonObject = simdjson::ondemand::object;
using JsonArray = simdjson::ondemand::array;
using JsonField = simdjson::ondemand::field;

// Hands `read` the object or array that `bytes` hold, to be walked once. Whatever simdjson throws becomes
// `unparsable`, with the place. Each thread reuses one parser, so calls must not nest, and text taken from the
// document is valid only until `read` returns.
void read_json(const Bytes& bytes, const std::function<void(JsonDocument&)>& read);

// For a document that was walked to its end: throws if anything follows, such as a second document.
void check_end(JsonDocument& document);

// A field's name, unescaped. Take it before the field's value.
std::string_view json_key(JsonField& field);

// Throws for a NUL, which no table can hold.
std::string_view checked_json_text(std::string_view text);

// A string, or "" for null. Half a surrogate pair becomes U+FFFD. Were `value` passed to a function that is not inline,
// it would have to live in memory, and a caller's loop over fields would take three times as long.
inline std::string_view json_unescaped(JsonValue value) {
  return value.is_null() ? "" : checked_json_text(value.get_string(/*allow_replacement=*/true));
}

// The same without a copy, unless the string has an escape. Inline, since a payload has millions of short strings.
inline std::string_view json_text_or_empty(JsonValue value) {
  const std::string_view token = value.raw_json_token();
  bool is_plain = token.size() >= 2 && token.front() == '"' && token.back() == '"';
  // Eight bytes at a time, which the padding allows. A backslash just past the end only costs the copy.
  for (std::size_t at = 1; at + 1 < token.size(); at += 8) {
    constexpr std::uint64_t ones = 0x0101'0101'0101'0101;
    const std::uint64_t word = load_word(token.begin() + at) ^ (ones * '\\');
    is_plain &= ((word - ones) & ~word & (ones << 7)) == 0;
  }
  return is_plain ? std::string_view(token.data() + 1, token.size() - 2) : json_unescaped(value);
}

// A string; nothing for null or "".
inline std::optional<std::string_view> json_text(JsonValue value) {
  const std::string_view text = json_text_or_empty(value);
  return text.empty() ? std::nullopt : std::optional(text);
}

// A number's digits as they were written, in quotes or not, so that a decimal stays exact. Nothing for null or "".
inline std::optional<std::string_view> json_digits(JsonValue value) {
  std::string_view token = value.raw_json_token();
  if (token.starts_with('"') || token.starts_with('n')) return json_text(value);
  while (!token.empty() && token.back() <= ' ') token.remove_suffix(1);
  return token;
}

}  // namespace headwater
