#pragma once

namespace headwater::app {

// The first two must come before any thread has started.
void reuse_large_buffers();
// A server starts a thread for each run, and allocators keep what each has freed. This holds it near what it uses.
void limit_kept_memory();
// Gives the system back the free pages that lie between those in use.
void release_free_memory();

}  // namespace headwater::app
