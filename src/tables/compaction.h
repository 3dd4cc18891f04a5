#pragma once

#include <vector>

#include "tables/files.h"

namespace headwater {

// The files of one partition that are due to be merged: eight or more small ones of about one size. So a row is
// written again only a few times, and a partition never has more than a few dozen small files.
std::vector<TableFile> due_for_compaction(const std::vector<TableFile>& files);

// Polls whose keys are scattered, as the ids of articles are, leave large files that each span all keys, and every
// later poll would have to read them all. So once eight that were sorted equally often lie over the same keys, they are
// sorted together into files that do not overlap. The files over any key then grow with the logarithm of the table.
bool is_sortable(const TableFile& file);
// Those of `files` that are due together with `newest`, itself included, or none.
std::vector<TableFile> due_for_sorting(const std::vector<TableFile>& files, const TableFile& newest);
FileChanges sort_together(const Storage& storage, const std::vector<TableFile>& due, Staging& staging);

}  // namespace headwater
