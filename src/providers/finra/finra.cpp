#include "providers/finra/finra.h"

#include <algorithm>
#include <array>

#include "base/strings.h"
#include "providers/finra/daily_file.h"
#include "providers/finra/tables.h"

namespace headwater::finra {
namespace {

struct Facility {
  std::string_view name;
  Date first_day;
};
constexpr std::array facilities{
    Facility{"CNMS", 2018y / 8 / 1},  Facility{"FNSQ", 2009y / 8 / 3}, Facility{"FNYX", 2009y / 8 / 3},
    Facility{"FNQC", 2018y / 9 / 10}, Facility{"FNRA", 2009y / 8 / 3}, Facility{"FORF", 2009y / 8 / 3},
};

// A file is now and then corrected at the same address, so it is read again for this long.
constexpr Duration correction_window = 5 * one_day;

const Facility* find_facility(std::string_view name) {
  const auto* found = std::ranges::find(facilities, name, &Facility::name);
  return found == facilities.end() ? nullptr : found;
}

Unit unit_for(const Facility& facility, Date day) {
  const Instant due = published_at(day);
  // Files often appear early, but never before the close at 16:00, or 13:00 on a half day.
  return {.key = std::string(facility.name),
          .days = Days{day, day},
          .opens = due - 5h,
          .due = due,
          .final_at = due + correction_window};
}

Request request_for(const Unit& unit) {
  return {fmt::format("https://cdn.finra.org/equity/regsho/daily/{}shvol{}.txt", unit.key,
                      format_compact_date(unit.first_day()))};
}

// The one that stands before SHVOL, as in FINRA's own names; else the only one there is.
const Facility* facility_in_name(std::string_view name) {
  for (const auto* suffix : {"SHVOL", ""}) {
    const auto is_named = [&](const Facility& one) { return name.contains(std::string(one.name) + suffix); };
    if (std::ranges::count_if(facilities, is_named) == 1) return std::ranges::find_if(facilities, is_named);
  }
  return nullptr;
}

std::optional<Date> date_in_name(std::string_view name) {
  const auto first = std::min(name.find_first_of("0123456789"), name.size());
  return parse_date(name.substr(first, 8)).or_else([&] { return parse_date(name.substr(first, 10)); });
}

class ShortVolumeFetch final : public Job {
 public:
  ShortVolumeFetch(std::vector<std::string> chosen, MarketCalendar calendar)
      : chosen_(std::move(chosen)), calendar_(std::move(calendar)) {}

  [[nodiscard]] Info info() const override {
    return {.name = "finra_short_volume_fetch", .parser_version = 1, .tables = {&short_volume}};
  }

  void plan(Planner& planner) const override {
    const Days days = planner.days();
    for (const auto& name : chosen_) {
      const Facility& facility = *find_facility(name);
      const Days too_early = days.clipped_to({all_days.first, facility.first_day - one_day});
      if (!too_early.empty()) {
        const auto reason = fmt::format("{} files begin on {}", name, format_date(facility.first_day));
        planner.want({.key = name, .days = too_early, .excuse = Excuse{UnitState::before_first_day, reason}});
      }
      for (Date day = std::max(days.first, facility.first_day); day <= days.last; day += one_day) {
        if (const auto reason = calendar_.closure(day)) {
          planner.want({.key = name, .days = Days{day, day}, .excuse = Excuse{.reason = "market closed: " + *reason}});
        } else {
          planner.want(unit_for(facility, day));
        }
      }
    }
  }

  std::vector<Reply> fetch(const Task& task, Session& session) const override {
    return {session.get(request_for(task.units.front()))};
  }

  void parse(const Capture& capture, std::size_t /*part*/, Sink& sink) const override {
    const Unit& unit = capture.task.units.front();
    const Reply& reply = capture.replies.front();
    if (!reply.ok()) {
      sink.settle(unit, Outcome::unavailable, fmt::format("FINRA has no file (HTTP {})", reply.status));
      return;
    }
    parse_daily_file(reply.body->bytes(), unit.key, unit.first_day(), sink);
  }

  [[nodiscard]] std::optional<Import> adopt(const File& file) const override {
    const auto name = to_upper(file.name);
    const Facility* facility = facility_in_name(name);
    const Glance glance = glance_at(file.body->bytes());
    const auto day = name.contains("SHVOL") ? date_in_name(name.substr(name.find("SHVOL"))) : std::nullopt;
    if (facility != nullptr && (day || glance.day)) {
      const Unit unit = unit_for(*facility, day ? *day : glance.day.value_or(Date()));
      return Import{{.units = {unit}}, request_for(unit)};
    }
    if (!glance.is_daily_file) return {};
    throw Error(ErrorKind::usage, "the name does not give the facility and date of this short sale file")
        .with_hint("name it as FINRA does, such as CNMSshvol20240102.txt");
  }

  [[nodiscard]] std::optional<Probe> probe(const Unit& unit, Date day, Text symbol) const override {
    if (find_facility(symbol) != nullptr) return {};
    return Probe{&short_volume, Box(short_volume, {{"facility", unit.key}, {"date", day}, {"symbol", symbol}})};
  }

 private:
  std::vector<std::string> chosen_;
  MarketCalendar calendar_;
};

// A missing file gives 403, or 404, whatever the cause. Only the calendar and the clock can tell which.
Verdict judge(const Reply& reply) {
  return reply.status == 403 || reply.status == 404 ? Verdict{} : judge_by_status(reply);
}

Connector open(const SourceContext& source) {
  std::vector<std::string> names;
  for (const auto& facility : facilities) names.emplace_back(facility.name);
  auto chosen = source.settings.choices("facilities", names).value_or(std::vector<std::string>{"CNMS"});
  return {.service = {.account = "finra", .default_rates = {{2, 1s}}, .max_body = 16 * megabyte, .judge = judge},
          .jobs = {std::make_shared<ShortVolumeFetch>(std::move(chosen), source.calendar)}};
}

constexpr std::string_view example = R"(# FINRA's daily short sale volume. It needs no key.
# start = 2024-01-01        # default: 30 days before the first run
# facilities = ["CNMS"]     # CNMS is the sum of FNSQ, FNYX, FNQC and FNRA; FORF has the unlisted shares
)";

}  // namespace

Provider provider() {
  return {.name = "finra", .example = example, .every = 1h, .tables = {&short_volume}, .open = open};
}

}  // namespace headwater::finra
