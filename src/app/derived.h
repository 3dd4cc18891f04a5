#pragma once

#include "app/project.h"
#include "query/computed.h"

namespace headwater::app {

// All the views and computed tables, each after those that it reads, for a query under `clocks`.
std::vector<Derived> derived_tables(Project& project, const Clocks& clocks = {});

}  // namespace headwater::app
