#pragma once

// A server starts a thread for each run, and allocators keep what each has freed. These hold it near what it uses.
namespace headwater::server {

// Before any thread has started.
void limit_kept_memory();
// Gives the system back the free pages that lie between those in use.
void release_free_memory();

}  // namespace headwater::server
