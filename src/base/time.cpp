#include "base/time.h"

#include "base/error.h"
#include "base/strings.h"

namespace headwater {
namespace {

namespace chrono = std::chrono;

// Reads a date or a time from left to right. A failed step is remembered, so callers check once, at the end.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  std::int64_t digits(std::size_t least, std::size_t most) {
    std::int64_t value = 0;
    std::size_t count = 0;
    for (; count < most && count < rest_.size() && is_digit(rest_[count]); ++count) {
      value = (value * 10) + (rest_[count] - '0');
    }
    require(count >= least);
    rest_.remove_prefix(count);
    return value;
  }
  bool skip(std::string_view any_of) {
    const bool found = !rest_.empty() && any_of.contains(rest_.front());
    if (found) rest_.remove_prefix(1);
    return found;
  }
  void require(bool condition) { sound_ = sound_ && condition; }
  [[nodiscard]] bool at_digit() const { return !rest_.empty() && is_digit(rest_.front()); }
  [[nodiscard]] bool finished() const { return sound_ && rest_.empty(); }

 private:
  std::string_view rest_;
  bool sound_ = true;
};

std::optional<Date> scan_date(Scanner& scanner) {
  const auto year = scanner.digits(4, 4);
  const bool separated = scanner.skip("-/.");
  const auto month = scanner.digits(separated ? 1 : 2, 2);
  scanner.require(scanner.skip("-/.") == separated);
  return make_date(year, month, scanner.digits(separated ? 1 : 2, 2));
}

Duration scan_time(Scanner& scanner) {
  const auto hour = scanner.digits(2, 2);
  scanner.require(scanner.skip(":"));
  const auto minute = scanner.digits(2, 2);
  const auto second = scanner.skip(":") ? scanner.digits(2, 2) : 0;
  scanner.require(hour < 24 && minute < 60 && second <= 60);
  Duration time = chrono::hours(hour) + chrono::minutes(minute) + chrono::seconds(second);
  if (scanner.skip(".")) {
    scanner.require(scanner.at_digit());
    for (Duration place = 100ms; scanner.at_digit(); place /= 10) time += place * scanner.digits(1, 1);
  }
  return time;
}

Duration scan_offset(Scanner& scanner) {
  const bool behind = scanner.skip("-");
  if (!behind && !scanner.skip("+")) {
    scanner.skip("Zz");
    return 0s;
  }
  const auto hours = scanner.digits(2, 2);
  const auto minutes = scanner.skip(":") || scanner.at_digit() ? scanner.digits(2, 2) : 0;
  scanner.require(hours < 24 && minutes < 60);
  return (chrono::hours(hours) + chrono::minutes(minutes)) * (behind ? -1 : 1);
}

const chrono::time_zone* find_zone(std::string_view name) {
  try {
    return chrono::locate_zone(name);
  } catch (const std::runtime_error&) {
    throw Error(ErrorKind::usage, "unknown time zone {}", excerpt(name))
        .with_hint("use a name such as \"Asia/Seoul\" or \"America/New_York\"");
  }
}

}  // namespace

Instant wall_clock() { return chrono::floor<Duration>(chrono::system_clock::now()); }

std::optional<Date> make_date(std::int64_t year, std::int64_t month, std::int64_t day) {
  if (year < 1 || year > 9999 || month < 1 || month > 12 || day < 1 || day > 31) return {};
  const auto date = chrono::year(static_cast<int>(year)) / static_cast<int>(month) / static_cast<int>(day);
  return date.ok() ? std::optional<Date>(date) : std::nullopt;
}

std::optional<Date> parse_date(std::string_view text) {
  Scanner scanner(text);
  const auto date = scan_date(scanner);
  return scanner.finished() ? date : std::nullopt;
}

std::optional<Instant> parse_instant(std::string_view text) {
  Scanner scanner(text);
  const auto date = scan_date(scanner);
  if (!date) return {};
  if (scanner.finished()) return *date + one_day - 1us;
  scanner.require(scanner.skip("Tt "));
  const Instant local = *date + scan_time(scanner);
  const Duration offset = scan_offset(scanner);
  return scanner.finished() ? std::optional(local - offset) : std::nullopt;
}

std::string format_date(Date date) {
  const chrono::year_month_day parts(date);
  return fmt::format("{:04}-{:02}-{:02}", static_cast<int>(parts.year()), static_cast<unsigned>(parts.month()),
                     static_cast<unsigned>(parts.day()));
}

std::string format_compact_date(Date date) { return replace_all(format_date(date), "-", ""); }

std::string format_days(Days days) {
  return days.first == days.last ? format_date(days.first) : format_date(days.first) + ".." + format_date(days.last);
}

std::string format_instant(Instant instant) {
  const chrono::hh_mm_ss time(instant - utc_date(instant));
  const auto micros = time.subseconds().count();
  return fmt::format("{}T{:02}:{:02}:{:02}{}Z", format_date(utc_date(instant)), time.hours().count(),
                     time.minutes().count(), time.seconds().count(), micros == 0 ? "" : fmt::format(".{:06}", micros));
}

std::string format_second(Instant instant) { return format_instant(chrono::floor<chrono::seconds>(instant)); }

Zone::Zone(std::string_view name) : zone_(find_zone(name)) {}

Instant Zone::at(Date date, Duration time_of_day) const {
  return zone_->to_sys(chrono::local_days(date.time_since_epoch()) + time_of_day, chrono::choose::latest);
}

Date Zone::date_of(Instant instant) const {
  return Date(chrono::floor<chrono::days>(zone_->to_local(instant)).time_since_epoch());
}

const Zone& new_york() {
  static const Zone zone("America/New_York");
  return zone;
}

const Zone& seoul() {
  static const Zone zone("Asia/Seoul");
  return zone;
}

}  // namespace headwater
