#include "providers/sec/index.h"

#include <algorithm>
#include <bit>
#include <map>

#include "base/strings.h"
#include "formats/json_reader.h"
#include "providers/sec/edgar.h"
#include "providers/sec/index_file.h"
#include "providers/sec/latest_feed.h"
#include "providers/sec/tables.h"

namespace headwater::sec {
namespace {

namespace chrono = std::chrono;

constexpr Date first_daily_index = 1994y / 7 / 1;
constexpr Date first_quarterly_index = 1993y / 1 / 1;
constexpr Text unit_key = "index";
constexpr const char* rebuilt_role = "rebuilt";

bool is_weekend(Date day) { return chrono::weekday(day).iso_encoding() > 5; }

Date next_weekday(Date day) { return is_weekend(day + one_day) ? next_weekday(day + one_day) : day + one_day; }

bool is_feed(const Task& task) { return task.units.front().key == latest_feed::key; }

struct Quarter {
  explicit Quarter(Date day) {
    const chrono::year_month_day date(day);
    const unsigned number = (static_cast<unsigned>(date.month()) + 2) / 3;
    const auto last_month = date.year() / chrono::month(number * 3);
    days = {(last_month - chrono::months(2)) / 1, last_month / chrono::last};
    folder = fmt::format("{}/QTR{}", static_cast<int>(date.year()), number);
  }

  [[nodiscard]] Request daily(Text name, Text role) const {
    return {fmt::format("https://www.sec.gov/Archives/edgar/daily-index/{}/{}", folder, name), {}, std::string(role)};
  }
  [[nodiscard]] Request whole(const char* role = "quarter") const {
    return {fmt::format("https://www.sec.gov/Archives/edgar/full-index/{}/master.idx", folder), {}, role};
  }

  // EDGAR rebuilds the quarterly files on Saturdays, and corrections reach no other. This is the last rebuild that is
  // worth a request: each one until the quarter is over, and then ever fewer.
  [[nodiscard]] Date last_rebuild(Date today) const {
    constexpr std::uint64_t longest_pause = 16;  // weeks
    const auto saturday_before = [](Date day) { return day - one_day - (chrono::weekday(day) - chrono::Sunday); };
    const Date first_when_over = saturday_before(days.last + (8 * one_day));
    if (today <= first_when_over) return saturday_before(today);
    const std::uint64_t weeks = (saturday_before(today) - first_when_over) / chrono::weeks(1);
    return first_when_over +
           chrono::weeks(weeks < longest_pause ? std::bit_floor(weeks) : weeks - (weeks % longest_pause));
  }

  Days days;
  std::string folder;
};

// A day's file appears soon after 22:00. Only the next one can show that a day without a file was a holiday.
Unit unit_for(Date day, std::string edition = {}) {
  return {.key = std::string(unit_key),
          .days = Days{day, day},
          .opens = new_york().at(day, 22h),
          .due = new_york().at(next_weekday(day) + one_day, 0h),
          .edition = std::move(edition)};
}

Request usual_request(Date day) {
  return Quarter(day).daily(fmt::format("master.{}.idx", format_compact_date(day)), "day");
}

// The daily indexes that a quarter's folder lists.
class Listing {
 public:
  Listing(const Reply& reply, Days quarter) {
    read_json(reply.body->bytes(), [&](JsonDocument& document) {
      for (JsonObject item : document["directory"]["item"].get_array())
        add(json_text(item["name"]).value_or(""), quarter);
    });
  }

  // The name of the best file of the day that is not compressed.
  [[nodiscard]] Maybe<std::string> plain_file(Date day) const {
    const auto found = names_.find(day);
    for (const Text kind : {"master.", "form.", "company."}) {
      for (const auto& name : found == names_.end() ? std::vector<std::string>() : found->second) {
        if (name.starts_with(kind) && name.ends_with(".idx")) return name;
      }
    }
    return {};
  }
  [[nodiscard]] std::set<Date> days() const { return names_ | std::views::keys | std::ranges::to<std::set>(); }

 private:
  // The date is MMDDYY in 1994, YYMMDD until 1998, and YYYYMMDD since.
  void add(Text name, Days quarter) {
    const auto words = split(name, '.');
    if (words.size() < 3 || words[1].size() < 6 || percent_encode(name) != name) return;
    const std::string digits(words[1]);
    for (const auto& spelling : {digits, "19" + digits, "19" + digits.substr(4) + digits.substr(0, 4)}) {
      const auto day = parse_date(spelling);
      if (day && quarter.contains(*day)) names_[*day].emplace_back(name);
    }
  }

  std::map<Date, std::vector<std::string>> names_;
};

// A day has no filings if the index has passed it by: a later day is there, or its quarter is long over.
void settle_missing_day(const Unit& unit, const std::set<Date>& days_with_filings, Instant asked_at, Sink& sink) {
  const Date day = unit.first_day();
  const Date last = Quarter(day).days.last;
  const bool ends_quarter = next_weekday(day) > last && asked_at >= unit.due;
  const bool passed_by = !days_with_filings.empty() &&
                         (*days_with_filings.rbegin() > day || ends_quarter || asked_at > last + (7 * one_day));
  if (passed_by && !days_with_filings.contains(day)) {
    sink.settle(unit, Outcome::closed, "EDGAR was closed: its index has nothing for this day");
  } else {
    sink.settle(unit, Outcome::unavailable, "EDGAR has no index for this day");
  }
}

// The days were settled before, so this adds rows and never makes a gap. What it adds, no index had told of until now.
void parse_rebuilt(const Capture& capture, Sink& sink) {
  const Reply& reply = capture.replies.front();
  const Days asked = capture.task.days().value_or(Days{});
  const Quarter quarter(asked.first);
  const auto own_days = capture.task.units | std::views::transform(&Unit::first_day) | std::ranges::to<std::set>();
  const auto public_at = [&](Date filed) {
    const bool is_own = is_weekend(filed) ? asked.contains(filed) : own_days.contains(filed);
    const bool is_another_day = quarter.days.contains(filed) && !is_own;
    return is_another_day ? Maybe<Instant>() : std::max(end_of_filing_day(filed), reply.time);
  };
  const auto days =
      reply.ok() ? parse_index_file(unpacked_index(reply.body)->bytes(), public_at, sink) : std::set<Date>();
  if (!reply.ok()) sink.warn(index_entries, "no_quarterly_index", "EDGAR has no index of " + quarter.folder);
  for (const Unit& unit : capture.task.units)
    sink.settle(unit, days.contains(unit.first_day()) ? Outcome::collected : Outcome::empty);
}

class IndexPoll final : public Job {
 public:
  IndexPoll(bool follows_all, bool reads_feed) : follows_all_(follows_all), reads_feed_(reads_feed) {}

  [[nodiscard]] Info info() const override {
    return {.name = "sec_index_poll", .parser_version = 2, .tables = {&index_entries}};
  }

  void plan(Planner& planner) const override {
    if (!follows_all_) return;
    const Days days = planner.days();
    const Date today = new_york().date_of(planner.now());
    if (reads_feed_ && days.contains(today)) {
      planner.want({.key = std::string(latest_feed::key), .final_at = never});
    }
    const std::string key(unit_key);
    planner.want({.key = key,
                  .days = Days{all_days.first, first_quarterly_index - one_day},
                  .excuse = Excuse{UnitState::before_first_day, "EDGAR's indexes begin in 1993"}});
    for (Date day = std::max(days.first, first_quarterly_index); day <= days.last; day += one_day) {
      planner.want(
          is_weekend(day)
              ? Unit{.key = key, .days = Days{day, day}, .excuse = Excuse{.reason = "EDGAR is closed at weekends"}}
              : unit_for(day, format_date(Quarter(day).last_rebuild(today))));
    }
  }

  // A quarter that is owed whole is one request, and so are its days that are to be read again.
  [[nodiscard]] std::vector<Task> batch(std::vector<Unit> owed) const override {
    std::map<Days, std::vector<Unit>> quarters, revised;
    std::vector<Task> tasks;
    for (auto& unit : owed) {
      auto& by_quarter = unit.is_revision ? revised : quarters;
      (unit.days ? by_quarter[Quarter(unit.first_day()).days] : tasks.emplace_back().units).push_back(std::move(unit));
    }
    for (auto& [days, units] : quarters) {
      std::size_t weekdays = 0;
      for (Date day = next_weekday(days.first - one_day); day <= days.last; day = next_weekday(day)) ++weekdays;
      if (units.size() == weekdays || days.first < first_daily_index) {
        tasks.push_back({std::move(units)});
      } else {
        tasks.append_range(Job::batch(std::move(units)));
      }
    }
    for (auto& [days, units] : revised) tasks.push_back({std::move(units)});
    return tasks;
  }

  std::vector<Reply> fetch(const Task& task, Session& session) const override {
    if (is_feed(task)) return latest_feed::fetch(task.units.front(), session);
    const Date first = task.units.front().first_day();
    if (task.units.front().is_revision) return {session.get(Quarter(first).whole(rebuilt_role))};
    if (task.units.size() == 1 && first >= first_daily_index) return {fetch_day(first, session)};
    const Reply whole = session.get(Quarter(first).whole());
    if (whole.ok() || first < first_daily_index) return {whole};
    std::vector<Reply> replies;
    for (const auto& unit : task.units) replies.push_back(fetch_day(unit.first_day(), session));
    return replies;
  }

  // There is one reply for each unit, or one for them all.
  void parse(const Capture& capture, std::size_t /*part*/, Sink& sink) const override {
    if (is_feed(capture.task)) return latest_feed::parse(capture, sink);
    if (capture.replies.front().request.role == rebuilt_role) return parse_rebuilt(capture, sink);
    const std::span units = capture.task.units;
    for (const auto& [position, reply] : std::views::enumerate(capture.replies)) {
      parse_reply(reply, capture.replies.size() == 1 ? units : units.subspan(position, 1), sink);
    }
  }

  [[nodiscard]] std::optional<Import> adopt(const File& file) const override {
    const auto heading = read_index_heading(opening_of(*unpacked_index(file.body)));
    if (!heading) return {};
    const auto [kind, last_day] = *heading;
    if (kind == IndexHeading::Kind::daily && last_day) {
      return Import{{.units = {unit_for(*last_day)}}, usual_request(*last_day)};
    }
    // Under a key of its own: the file may be of some filings only, or of a quarter that was not over.
    const auto days = last_day.transform([](Date last) { return Days{Quarter(last).days.first, last}; });
    const Request request = Quarter(last_day.value_or(first_quarterly_index)).whole("imported");
    return Import{
        {.units = {{.key = kind == IndexHeading::Kind::xbrl ? "xbrl index" : "quarterly index", .days = days}}},
        request};
  }

  [[nodiscard]] std::optional<Probe> probe(const Unit& /*unit*/, Date /*day*/, Text subject) const override {
    if (is_accession(subject)) return Probe{&index_entries, Box(index_entries, {{"accession", subject}})};
    return parse_cik(subject).transform(
        [](Integer cik) { return Probe{&index_entries, Box(index_entries, {{"cik", cik}})}; });
  }

 private:
  // Returns the day's index, or else the reply that tells why there is none.
  static Reply fetch_day(Date day, Session& session) {
    Reply usual = session.get(usual_request(day));
    if (usual.ok()) return usual;
    const Quarter quarter(day);
    Reply listed = session.get(quarter.daily("index.json", "listing"));
    if (!listed.ok()) return listed;
    const Listing listing(listed, quarter.days);
    if (!listing.days().contains(day)) return listed;
    // Some old days have only a gzip file; the quarter's index has their rows too.
    const auto name = listing.plain_file(day);
    return session.get(name ? quarter.daily(*name, "day") : quarter.whole());
  }

  static void parse_reply(const Reply& reply, std::span<const Unit> units, Sink& sink) {
    const Text role = reply.request.role;
    sink.from(reply);
    std::set<Date> days;
    if (reply.ok()) {
      days = role == "listing" ? Listing(reply, Quarter(units.front().first_day()).days).days()
                               : parse_index_file(unpacked_index(reply.body)->bytes(), end_of_filing_day, sink);
    }
    for (const Unit& unit : units) {
      if (reply.ok() && (role == "day" || role == "imported")) {
        sink.settle(unit, days.empty() ? Outcome::empty : Outcome::collected);
      } else if (role == "listing" || !days.contains(unit.first_day())) {
        settle_missing_day(unit, days, reply.time, sink);
      }
    }
  }

  bool follows_all_, reads_feed_;
};

}  // namespace

std::shared_ptr<const Job> index_poll(const Selection& selection) {
  return std::make_shared<IndexPoll>(selection.all_companies, selection.latest);
}

}  // namespace headwater::sec
