#include "server/memory.h"

#include <malloc.h>

#include <cstdlib>

namespace headwater::server {

// NOLINTBEGIN(concurrency-mt-unsafe): no thread has started
void limit_kept_memory() {
  mallopt(M_ARENA_MAX, 2);
  mallopt(M_TRIM_THRESHOLD, 8 << 20);  // `malloc_trim` leaves the free end of every arena but the first
  // Arrow's own allocator holds tens of megabytes for threads that have ended, and only this variable turns it off.
  setenv("ARROW_DEFAULT_MEMORY_POOL", "system", 0);
}
// NOLINTEND(concurrency-mt-unsafe)

void release_free_memory() { malloc_trim(0); }

}  // namespace headwater::server
