#include "server/metrics.h"

#include <set>

#include "base/strings.h"
#include "base/version.h"
#include "inspect/health.h"
#include "inspect/stats.h"
#include "inspect/status.h"
#include "live/live.h"
#include "server/route.h"

namespace headwater::server {
namespace {

using std::string;

string label(std::string_view name, const Json& value) {
  return fmt::format(R"({}="{}")", name, replace_all(replace_all(value.get<string>(), "\\", "\\\\"), "\"", "\\\""));
}

class Page {
 public:
  void begin(const string& name, std::string_view help) {
    name_ = "headwater_" + name;
    text_ +=
        fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", name_, help, name.ends_with("_total") ? "counter" : "gauge");
  }
  void add(const string& labels, const Json& value) {
    if (!value.is_null())
      text_ += fmt::format("{}{} {}\n", name_, labels.empty() ? "" : "{" + labels + "}", to_text(value));
  }
  // A sample for each source.
  template <class Value>
  void each(const string& name, std::string_view help, const std::vector<Json>& rows, Value value) {
    begin(name, help);
    for (const Json& row : rows) add(label("source", row.at("source")), value(row));
  }
  [[nodiscard]] const string& text() const { return text_; }

 private:
  string name_, text_;
};

auto field(const char* name) {
  return [name](const Json& row) { return row.at(name); };
}

}  // namespace

string metrics(const Services& services) {
  Project project = services.current.borrow();
  const auto sources = objects_of(status(project.open(), false));
  Page page;
  page.begin("build_info", "The version.");
  page.add(label("version", version()), 1);
  page.begin("settings_broken", "1 while the settings on disk cannot be taken up.");
  page.add("", services.current.has_broken_edit() ? 1 : 0);
  page.begin("redis_broken", "1 while Redis is configured and cannot be used.");
  page.add("", project.open().live.redis_fault() ? 1 : 0);
  page.each("source_healthy", "0 if the source is stale, failing or paused.", sources,
            [](const Json& row) { return Condition{named<Health>(row.at("health").get<string>())}.is_bad() ? 0 : 1; });
  page.each("source_last_success_timestamp_seconds", "When a run last completed.", sources, [](const Json& row) {
    const Json& time = row.at("last_success_at");
    return time.is_null() ? Json()
                          : Json(parse_instant(time.get<string>()).value_or(Instant()).time_since_epoch() / 1s);
  });
  page.each("source_missing_units", "Units that are due and not done.", sources, field("missing"));
  page.each("source_in_quarantine", "Payloads in quarantine now.", sources, field("quarantined"));
  page.each("source_raw_bytes", "The size of raw.", sources, field("raw_bytes"));
  page.each("source_table_bytes", "The size of the tables that it has to itself.", sources, field("table_bytes"));
  for (const string name : {"spent", "allowed"}) {
    page.begin("budget_" + name, fmt::format("Requests {} in each window.", name));
    for (const Json& row : sources) {
      std::set<Json> seen;
      for (const Json& use : row.at("budgets")) {
        if (seen.insert(use.at("limit")).second)
          page.add(label("source", row.at("source")) + "," + label("limit", use.at("limit")), use.at(name));
      }
    }
  }
  const auto totals = objects_of(total_stats(project.open()));
  for (const char* name : Statistics::counter_names)
    page.each(fmt::format("{}_total", name), "As `headwater stats` counts it.", totals, field(name));
  return page.text();
}

}  // namespace headwater::server
