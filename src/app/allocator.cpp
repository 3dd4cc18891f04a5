#include "app/allocator.h"

#include <malloc.h>

#include <cstdlib>

#include "pipeline/fold_pool.h"

namespace headwater::app {

// NOLINTBEGIN(concurrency-mt-unsafe): no thread has started

// Bodies and columns are freed and allocated again all the time. By default each would be a fresh mapping, whose page
// faults cost more than parsing it.
void reuse_large_buffers() {
  mallopt(M_MMAP_THRESHOLD, 16 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
  // Each arena keeps its own peak, and no more threads can be allocating than there are cores.
  mallopt(M_ARENA_MAX, static_cast<int>(worker_count()));
}

void limit_kept_memory() {
  mallopt(M_ARENA_MAX, 2);
  mallopt(M_TRIM_THRESHOLD, 8 << 20);  // `malloc_trim` leaves the free end of every arena but the first
  // Arrow's own allocator holds tens of megabytes for threads that have ended, and only this variable turns it off.
  setenv("ARROW_DEFAULT_MEMORY_POOL", "system", 0);
}
// NOLINTEND(concurrency-mt-unsafe)

void release_free_memory() { malloc_trim(0); }

}  // namespace headwater::app
