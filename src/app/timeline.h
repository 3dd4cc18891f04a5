#pragma once

// A company's events, and what consumers have acknowledged of them.

#include <optional>
#include <string>
#include <vector>

#include "app/project.h"

namespace headwater::app {

struct TimelineOptions {
  std::optional<Instant> since{};
  std::optional<std::string> consumer{};  // leaves out what it has acknowledged, and sources that are not for consumers
  std::vector<std::string> without{};     // news sources
};
// Oldest first.
Report timeline(Project& project, const std::vector<std::string>& companies, const TimelineOptions& options);
// All or none. An event stays acknowledged whatever joins it later.
Report acknowledge(Project& project, const std::string& consumer, const std::vector<std::string>& event_ids);

}  // namespace headwater::app
