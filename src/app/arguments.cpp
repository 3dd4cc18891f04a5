#include "app/arguments.h"

#include "base/quantities.h"

namespace headwater {

std::vector<std::string> Arguments::all(std::string_view name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? std::vector<std::string>() : found->second;
}

std::vector<std::string> Arguments::list(std::string_view name) const {
  std::vector<std::string> items;
  for (const auto& value : all(name)) {
    for (const auto item : split(value, ',')) {
      if (!trim(item).empty()) items.emplace_back(trim(item));
    }
  }
  return items;
}

std::optional<std::string> Arguments::maybe(std::string_view name) const {
  const auto values = all(name);
  return values.empty() ? std::nullopt : std::optional(values.back());
}

std::optional<Date> Arguments::date(std::string_view name) const {
  return parsed(name, parse_date, "a date such as 2024-01-31");
}

std::optional<Instant> Arguments::instant(std::string_view name) const {
  return parsed(name, parse_instant, "a date or a time, such as 2024-01-31 or 2024-01-31T18:00:00-05:00");
}

std::optional<Instant> Arguments::start(std::string_view name) const {
  if (const auto age = parse_duration(trim(text(name)))) return wall_clock() - *age;
  const auto day = parse_date(trim(text(name)));
  return day ? std::optional<Instant>(*day) : instant(name);
}

std::optional<std::int64_t> Arguments::count(std::string_view name) const {
  return parsed(name, parse_number<std::uint32_t>, "a whole number");
}

DayLimits Arguments::days(std::string_view from, std::string_view to) const {
  const DayLimits limits{date(from), date(to)};
  if (limits.from && limits.to && *limits.from > *limits.to) throw Error(ErrorKind::usage, "{} is after {}", from, to);
  return limits;
}

}  // namespace headwater
