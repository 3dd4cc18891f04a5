#pragma once

#include <functional>

#include "pipeline/run.h"
#include "tables/postgres_copy.h"

namespace headwater {

// Everything that one transaction makes visible.
struct Commit {
  std::string kind;
  FileChanges files{};  // those added are staged, until `commit` moves them
  std::vector<Instant> captures{};
  // Brings one table's copy in PostgreSQL up to date. This is the slow part, so it runs before commits queue.
  std::function<void(const Table&, const PostgresCopy&)> copy_rows = [](const Table&, const PostgresCopy&) {};
  // Checks that what the commit rests on still holds, and keeps the books. No other commit runs meanwhile.
  std::function<void(Connection&, catalog::Generation)> record = [](Connection&, catalog::Generation) {};
};

// Publishes the files, then commits them with their manifest. Throws `conflict` if another commit got in the way, or
// if this one had already succeeded and only the reply was lost: either way, look again before repeating it.
void commit(Run& run, Commit& commit);

// Calls `attempt` until it meets no conflict.
void until_no_conflict(const std::function<void()>& attempt);

}  // namespace headwater
