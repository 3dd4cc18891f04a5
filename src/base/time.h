#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace headwater {

using namespace std::chrono_literals;

using Duration = std::chrono::microseconds;
using Instant = std::chrono::sys_time<Duration>;  // always UTC
using Date = std::chrono::sys_days;               // in the provider's own zone

inline constexpr std::chrono::days one_day{1};
inline constexpr Instant never = Date(9999y / 12 / 31);

// A range of dates, both ends included.
struct Days {
  Date first, last;

  [[nodiscard]] bool empty() const { return last < first; }
  [[nodiscard]] std::int64_t count() const { return empty() ? 0 : (last - first).count() + 1; }
  [[nodiscard]] bool contains(Date day) const { return first <= day && day <= last; }
  [[nodiscard]] Days clipped_to(Days other) const { return {std::max(first, other.first), std::min(last, other.last)}; }
  [[nodiscard]] bool overlaps(Days other) const { return !clipped_to(other).empty(); }
  auto operator<=>(const Days&) const = default;
};
inline constexpr Days all_days{1y / 1 / 1, 9999y / 12 / 31};

Instant wall_clock();

constexpr std::int64_t to_micros(Instant instant) { return instant.time_since_epoch().count(); }
constexpr Instant from_micros(std::int64_t micros) { return Instant(Duration(micros)); }
constexpr std::int64_t to_day_number(Date date) { return date.time_since_epoch().count(); }
constexpr Date from_day_number(std::int64_t days) { return Date(std::chrono::days(days)); }
constexpr Date utc_date(Instant instant) { return std::chrono::floor<std::chrono::days>(instant); }

std::optional<Date> make_date(std::int64_t year, std::int64_t month, std::int64_t day);

// A date with its year first: 2024-03-05, 20240305, 2024/3/5 or 2024.03.05.
std::optional<Date> parse_date(std::string_view text);

// RFC 3339, where a space may stand for the T, seconds may be left out, and no offset means UTC.
// A bare date is the last microsecond of that UTC day.
std::optional<Instant> parse_instant(std::string_view text);

std::string format_date(Date date);           // 2024-03-05
std::string format_compact_date(Date date);   // 20240305
std::string format_days(Days days);           // 2024-03-05, or 2024-03-05..2024-03-08
std::string format_instant(Instant instant);  // RFC 3339, with a fraction only if there is one
std::string format_second(Instant instant);   // RFC 3339, cut to the second

// A named time zone. Cheap to copy; safe to share between threads.
class Zone {
 public:
  explicit Zone(std::string_view name);  // throws a usage error for an unknown name

  // A wall time that occurs twice gives the later instant, which cannot leak the future.
  [[nodiscard]] Instant at(Date date, Duration time_of_day) const;
  // `wall` is what the zone's clocks showed, read as if it were UTC.
  [[nodiscard]] Instant at(Instant wall) const { return at(utc_date(wall), wall - utc_date(wall)); }
  [[nodiscard]] Instant next_midnight(Instant after) const { return at(date_of(after) + one_day, 0s); }
  [[nodiscard]] Instant end_of(Date date) const { return at(date + one_day, 0s) - 1us; }
  [[nodiscard]] Date date_of(Instant instant) const;
  [[nodiscard]] std::chrono::seconds offset_at(Instant instant) const { return zone_->get_info(instant).offset; }

 private:
  const std::chrono::time_zone* zone_;
};

const Zone& new_york();
const Zone& seoul();

}  // namespace headwater
