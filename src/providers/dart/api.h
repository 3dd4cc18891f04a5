#pragma once

#include "formats/records.h"
#include "job/service.h"
#include "job/sink.h"

// What all of OpenDART's calls share.
namespace headwater::dart {

Request call(std::string_view name, Params query = {});

// Errors arrive inside HTTP 200, and as XML where a zip was asked for. Only data, "no rows" and "no file" are
// delivered.
Verdict judge(const Reply& reply);

// Visits the rows of a reply, and returns the fields around them.
Record read_list(const Reply& reply, const std::function<void(const Record&)>& visit = {});

}  // namespace headwater::dart
