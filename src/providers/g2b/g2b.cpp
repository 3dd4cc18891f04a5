#include "providers/g2b/g2b.h"

#include <map>
#include <ranges>
#include <set>

#include "base/strings.h"
#include "formats/links.h"
#include "job/windows.h"
#include "providers/g2b/rows.h"
#include "providers/g2b/tables.h"
#include "providers/g2b/walk.h"

namespace headwater::g2b {
namespace {

// Each kind is a feed of its own, and this is its part of the operation's name.
const std::map<std::string, std::string, std::less<>>& operations() {
  static const std::map<std::string, std::string, std::less<>> all{
      {"goods", "Thng"}, {"services", "Servc"}, {"construction", "Cnstwk"}, {"foreign", "Frgcpt"}};
  return all;
}

struct Clock {
  std::string name, code;
};

// What sets notices apart from awards.
struct Listing {
  std::string job;
  const Table* table;
  void (*add)(const Record&, const RowContext&, Sink&);
  std::string url, suffix;  // around the kind
  std::vector<Clock> clocks;
};

struct Choices {
  std::vector<std::string> kinds;
  std::chrono::days window;
  bool contacts;
};

Text param(const Task& task, Text name) { return find_param(task.units.front().params, name).value_or(""); }

class Poll final : public Job {
 public:
  Poll(Listing listing, Choices choices) : listing_(std::move(listing)), choices_(std::move(choices)) {}

  [[nodiscard]] Info info() const override { return {.name = listing_.job, .tables = {listing_.table}}; }

  void plan(Planner& planner) const override {
    for (const auto& kind : choices_.kinds) {
      for (const auto& [name, code] : listing_.clocks) {
        want_days(planner, {.key = fmt::format("{}/{}", kind, name), .params = {{"kind", kind}, {"clock", code}}},
                  seoul(), {.polled_for = 2h, .rechecked_for = 2 * one_day});
      }
    }
  }

  [[nodiscard]] std::vector<Task> batch(std::vector<Unit> owed) const override {
    auto tasks = into_windows(std::move(owed), [&](Date first) { return first + choices_.window - one_day; });
    for (auto& task : tasks) task.requests = task.days().value_or(Days{}).count();  // a day fills about a page
    return tasks;
  }

  std::vector<Reply> fetch(const Task& task, Session& session) const override {
    const auto url = listing_.url + operations().at(std::string(param(task, "kind"))) + listing_.suffix;
    return walk({url, std::string(param(task, "clock")), key_of}, task.days().value_or(Days{}), session);
  }

  void parse(const Capture& capture, std::size_t /*part*/, Sink& sink) const override {
    struct Tally {
      std::int64_t promised = 0;
      std::set<std::string> keys;
    };
    std::map<std::string, Tally> windows;
    for (const Reply& reply : capture.replies) {
      sink.from(reply);
      const auto bound = [&](Text name) { return find_param(reply.request.query, name).value_or(""); };
      Tally& tally = windows[fmt::format("{}..{}", bound("inqryBgnDt"), bound("inqryEndDt"))];
      const RowContext context{param(capture.task, "kind"), reply.time, choices_.contacts};
      const Page page = read_page(reply, [&](const Record& row) {
        tally.keys.insert(key_of(row));
        listing_.add(row, context, sink);
      });
      tally.promised = std::max(tally.promised, page.total);
    }
    for (const auto& [window, tally] : windows) {
      if (std::ssize(tally.keys) >= tally.promised) continue;
      const auto shortfall = fmt::format("{} {}: G2B counted {} rows and sent {}", capture.task.units.front().key,
                                         window, tally.promised, tally.keys.size());
      if (tally.keys.empty() && tally.promised > 1) sink.suspect(shortfall);
      sink.warn(*listing_.table, "shortfall", shortfall);
    }
  }

 private:
  Listing listing_;
  Choices choices_;
};

std::string service_url(Settings& settings, Text key, Text by_default) {
  const auto written = settings.text(key).value_or(std::string(by_default));
  if (written.empty() || written.find_first_of(":?# ") != std::string::npos || written.starts_with('/'))
    throw settings.problem(key, fmt::format(R"(must be a path under /1230000/, such as "{}")", by_default));
  return fmt::format("https://apis.data.go.kr/1230000/{}{}", written, written.ends_with('/') ? "" : "/");
}

Connector open(const SourceContext& source) {
  Settings& settings = source.settings;
  const auto kinds = operations() | std::views::keys | std::ranges::to<std::vector>();
  const Choices choices{settings.choices("kinds", kinds).value_or(kinds),
                        settings.count("window_days", 366).value_or(7) * one_day,
                        settings.flag("contacts").value_or(false)};
  const Listing of_notices{"g2b_notices_poll",
                           &notices,
                           add_notice,
                           service_url(settings, "notices_path", "ad/BidPublicInfoService02") + "getBidPblancListInfo",
                           settings.text("notices_suffix").value_or("02"),
                           {{"registered", "1"}, {"changed", "3"}}};
  const Listing of_awards{"g2b_awards_poll",
                          &awards,
                          add_award,
                          service_url(settings, "awards_path", "as/ScsbidInfoService") + "getScsbidListSttus",
                          "",
                          {{"registered", "1"}}};
  const Rate quota{settings.count("daily_quota").value_or(1000), one_day, "Asia/Seoul"};
  return {.service = {.account = "g2b",
                      .default_rates = {{5, 1s}},
                      .published_limits = {{30, 1s}, quota},
                      .credentials = {{Credential::In::query, "serviceKey", plain_key(settings.secret("api_key"))}},
                      .judge = judge},
          .jobs = {std::make_shared<Poll>(of_notices, choices), std::make_shared<Poll>(of_awards, choices)}};
}

constexpr std::string_view example =
    R"(# Korean public tenders and awards. At data.go.kr, have your key approved for both services.
api_key = "${G2B_API_KEY}"
# kinds = ["goods", "services"]  # default: also "construction" and "foreign"
# start = 2024-01-01             # default: 30 days before the first run
# daily_quota = 1000             # the requests that your key may make in a day
# keep_raw = "180d"              # raw replies name officials; the tables do not
)";

}  // namespace

Provider provider() {
  return {.name = "g2b", .example = example, .every = 30min, .tables = {&notices, &awards}, .open = open};
}

}  // namespace headwater::g2b
