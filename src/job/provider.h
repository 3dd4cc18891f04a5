#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/market_calendar.h"
#include "config/settings.h"
#include "job/job.h"
#include "job/service.h"

namespace headwater {

// What a provider is given to set up one source.
struct SourceContext {
  std::string name;
  Settings& settings;  // the source's table, whose common keys are read already
  const MarketCalendar& calendar;
};

struct Connector {
  Service service;
  std::vector<std::shared_ptr<const Job>> jobs;  // in the order in which they run
  bool for_consumers = true;                     // whether `timeline --consumer` may pass on what it collects
};

// A view that SQL offers beside the tables. Its query reads `x`, never `x_history`, and so is right under --as-of and
// --available-by.
struct View {
  std::string name, about, query;
};

// Another table knows better when the rows of `table` became public. In SQL, a row's `available_at` is the time of the
// row there that has the same `key`, if one is stored. A correction keeps its own.
struct ExactTime {
  const Table* table;
  std::string key;  // a column of both tables, and the whole key of the other
  std::string from_table, from_column;
};

struct Provider {
  std::string_view name;
  std::string_view example;  // the commented body of its table in a new headwater.toml
  Duration every;            // how often it is worth polling, unless `every` is set
  std::vector<const Table*> tables;
  std::vector<View> views{};
  std::vector<ExactTime> exact_times{};
  Connector (*open)(const SourceContext&);
  std::string_view notice{};  // what its terms require to be shown to whoever uses it
};

}  // namespace headwater
