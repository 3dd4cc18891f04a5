#pragma once

#include <string_view>

#include "db/connection.h"

// The tables of the article index. `items`, `pages` and `edits` copy what the store has; the rest is derived from them.
namespace headwater::index {

// The SQL that creates them.
std::string_view layout();

// An article's id begins with its second, so that whatever lists ids in order lists articles nearly so.
inline constexpr std::int64_t ids_a_second = 1 << 24;
std::int64_t first_id_at(Instant time);

// Creates the tables, or empties them.
void make_empty(Connection& db);

// A number that the index keeps about itself; zero at first.
std::int64_t mark(Connection& db, std::string_view name);
void set_mark(Connection& db, std::string_view name, std::int64_t value);

}  // namespace headwater::index
