#include "schema/box.h"

#include <algorithm>
#include <array>
#include <limits>
#include <ranges>

namespace headwater {
namespace {

Box::Bounds bounds_of(const Cells& cells, bool sorted) {
  if (cells.type() != Type::text) {
    if (sorted) return {cells.words().front(), cells.words().back()};
    const auto [low, high] = cells.word_bounds();
    return {low, high};
  }
  std::size_t low = 0;
  std::size_t high = sorted ? cells.size() - 1 : 0;
  // Repeating text shares its word, so each value is compared about once.
  std::array<std::int64_t, 251> met{};
  met.fill(cells.word(0));
  for (std::size_t row = 1; !sorted && row < cells.size(); ++row) {
    const std::int64_t word = cells.word(row);
    if (std::exchange(met[static_cast<std::uint32_t>(word >> 32) % met.size()], word) == word) continue;
    if (cells.compare(row, cells, low) < 0) low = row;
    if (cells.compare(row, cells, high) > 0) high = row;
  }
  return {std::string(cells.text(low)), std::string(cells.text(high))};
}

std::int64_t rough(const KeyValue& value) {
  if (const auto* number = std::get_if<std::int64_t>(&value)) return *number;
  auto start = std::get<std::string>(value).substr(0, 8);
  start.resize(8);
  const auto shift_in = [](std::uint64_t bits, char c) { return (bits << 8) | static_cast<unsigned char>(c); };
  return static_cast<std::int64_t>(std::ranges::fold_left(start, 0UL, shift_in) >> 1);
}

}  // namespace

Box::Box(const Table& table, std::initializer_list<KeyIs> fixed) : bounds_(table.key().size()) {
  for (const auto& key : fixed) between(table, key, key);
}

Box Box::around(const Rows& sorted) {
  Box box;
  bool in_order = true;  // a column is, as long as those before it hold one value
  for (std::size_t column = 0; column < sorted.key_size(); ++column) {
    auto bounds = bounds_of(sorted[column], in_order);
    in_order = in_order && bounds.low == bounds.high;
    box.bounds_.emplace_back(std::move(bounds));
  }
  return box;
}

Box& Box::between(const Table& table, const KeyIs& low, const KeyIs& high) {
  bounds_.at(table.position(low.column)) = Bounds{low.value, high.value};
  return *this;
}

void Box::include(const Box& other) {
  for (auto&& [ours, theirs] : std::views::zip(bounds_, other.bounds_)) {
    if (ours && theirs) {
      ours = Bounds{std::min(ours->low, theirs->low), std::max(ours->high, theirs->high)};
    } else {
      ours.reset();
    }
  }
}

bool Box::overlaps(const Box& other) const {
  return std::ranges::equal(bounds_, other.bounds_, [](const auto& ours, const auto& theirs) {
    return !ours || !theirs || (ours->low <= theirs->high && theirs->low <= ours->high);
  });
}

bool Box::contains(const Box& other) const {
  return std::ranges::equal(bounds_, other.bounds_, [](const auto& ours, const auto& theirs) {
    return !ours || (theirs && ours->low <= theirs->low && theirs->high <= ours->high);
  });
}

bool Box::contains(const Rows& rows, std::size_t row) const {
  for (std::size_t column = 0; column < bounds_.size(); ++column) {
    const auto& bounds = bounds_[column];
    if (!bounds) continue;
    const auto outside = [&]<class Bound>(auto value) {
      return value < std::get<Bound>(bounds->low) || value > std::get<Bound>(bounds->high);
    };
    const Cells& cells = rows[column];
    if (cells.uses_heap() ? outside.operator()<std::string>(cells.text(row))
                          : outside.operator()<std::int64_t>(cells.word(row))) {
      return false;
    }
  }
  return true;
}

std::pair<std::int64_t, std::int64_t> Box::rough_bounds(std::size_t column) const {
  using Limits = std::numeric_limits<std::int64_t>;
  const auto& bounds = bounds_[column];
  return bounds ? std::pair(rough(bounds->low), rough(bounds->high)) : std::pair(Limits::min(), Limits::max());
}

Json Box::to_json() const {
  const auto write = [](const KeyValue& value) {
    return std::visit([](const auto& held) { return Json(held); }, value);
  };
  Json json = Json::array();
  for (const auto& bounds : bounds_) {
    json.push_back(bounds ? Json::array({write(bounds->low), write(bounds->high)}) : Json());
  }
  return json;
}

Box Box::from_json(const Json& json) {
  const auto read = [](const Json& value) {
    return value.is_string() ? KeyValue(value.get<std::string>()) : KeyValue(value.get<std::int64_t>());
  };
  Box box;
  for (const auto& pair : json) {
    box.bounds_.push_back(pair.is_null() ? std::nullopt : std::optional(Bounds{read(pair.at(0)), read(pair.at(1))}));
  }
  return box;
}

bool overlaps(const Region& region, const Box& box) {
  return std::ranges::any_of(region, [&](const Box& part) { return part.overlaps(box); });
}

Region overlapping(const Region& region, const Box& box) {
  return region | std::views::filter([&](const Box& part) { return part.overlaps(box); }) | std::ranges::to<Region>();
}

bool contains(const Region& region, const Rows& rows, std::size_t row) {
  return std::ranges::any_of(region, [&](const Box& part) { return part.contains(rows, row); });
}

Box hull(const Region& region) {
  Box all = region.front();
  for (const auto& part : region) all.include(part);
  return all;
}

RowList rows_within(const Region& region, const Rows& rows, const Box& box) {
  const Region near = overlapping(region, box);
  if (near.empty()) return {};
  RowList inside = rows.all();
  if (std::ranges::none_of(near, [&](const Box& part) { return part.contains(box); })) {
    std::erase_if(inside, [&](RowIndex row) { return !contains(near, rows, row); });
  }
  return inside;
}

}  // namespace headwater
