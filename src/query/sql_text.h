#pragma once

#include <fmt/ranges.h>

#include <ranges>
#include <span>
#include <string>

#include "base/strings.h"
#include "schema/column.h"

namespace headwater {

inline std::string sql_literal(std::string_view text) { return "'" + replace_all(text, "'", "''") + "'"; }

inline std::string quoted_name(const Column& column) { return '"' + column.name + '"'; }

inline std::string typed_null(const Column& column) {
  return fmt::format("null::{} as {}", sql_name(column.type), quoted_name(column));
}

template <class Describe>
std::string listed(std::span<const Column> columns, Describe describe) {
  return fmt::to_string(fmt::join(columns | std::views::transform(describe), ", "));
}

}  // namespace headwater
