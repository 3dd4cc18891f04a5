#pragma once

#include "pipeline/run.h"

namespace headwater {

// Merges the small files of a partition, and sorts large ones that overlap, if it has enough of either.
void compact(Run& run, const PartitionId& partition);

}  // namespace headwater
