#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>

#include "schema/rows.h"

namespace headwater {

// Rows that SQL reads a part at a time: as often as a query needs them, and on several threads.
struct RowSource {
  using Blocks = std::function<std::optional<Rows>()>;  // gives the next, or none at the end

  std::span<const Column> columns;
  std::int64_t rows = 0;
  std::size_t parts = 0;
  // `wanted` has some of the columns, in any order, and outlives the result.
  std::function<Blocks(std::size_t part, std::span<const Column> wanted)> open;
};

}  // namespace headwater
