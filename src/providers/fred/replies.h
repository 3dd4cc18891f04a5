#pragma once

#include <span>
#include <string>
#include <vector>

#include "job/sink.h"

// Reads the JSON replies of FRED's API.
namespace headwater::fred {

// The roles of requests.
namespace role {
inline constexpr auto series = "series", dates = "vintage dates", vintages = "vintages", current = "current",
                      csv = "csv";
}

struct PageSize {
  std::int64_t count, rows;  // of all pages, and of this one
};
PageSize page_size(const Reply& page, Text list);

std::string last_updated(const Reply& series_reply);
std::vector<Date> vintage_dates(const Reply& page);

void parse_series(Text series_id, const Reply& reply, Sink& sink);
void parse_observations(Text series_id, std::span<const Reply> pages, Sink& sink);

}  // namespace headwater::fred
