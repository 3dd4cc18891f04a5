#include "live/statistics.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "base/error.h"
#include "base/strings.h"
#include "catalog/counters.h"
#include "db/database.h"
#include "db/redis.h"

namespace headwater {
namespace {

using std::string;

Instant hour_of(Instant time) { return std::chrono::floor<std::chrono::hours>(time); }
Instant oldest_hour(Instant now) { return hour_of(now) - (1h * (Statistics::hours_kept - 1)); }

std::int64_t& counter(Statistics::Counts& counts, std::string_view name) {
  const auto& names = Statistics::counter_names;
  return counts.at(std::ranges::find(names, name) - names.begin());
}

class CatalogStatistics final : public Statistics {
 public:
  explicit CatalogStatistics(Database& catalog) : catalog_(catalog) {}

  void record(const string& source, const Counts& counts, const std::optional<Json>& event, Instant now) override {
    catalog_.write_relaxed([&](Connection& db) {
      const Instant stamp = catalog::next_stamp(db);  // which also keeps two writers from deadlocking
      for (const auto& [name, count] : std::views::zip(counter_names, counts)) {
        if (count == 0) continue;
        db.execute(
            "insert into live_counters values (?, ?, ?, ?), (?, ?, ?, ?) on conflict (hour_at, source, name) "
            "do update set value = live_counters.value + excluded.value",
            all_time, source, name, count, hour_of(now), source, name, count);
      }
      db.execute("delete from live_counters where hour_at > ? and hour_at < ?", all_time, oldest_hour(now));
      if (!event) return;
      db.execute("insert into live_events values (?, ?)", stamp, to_text(*event));
      db.execute(
          "delete from live_events where recorded_at <= "
          "(select recorded_at from live_events order by 1 desc limit 1 offset ?)",
          events_kept);
    });
  }

  BySource totals() override { return between(all_time, all_time)[all_time]; }
  std::map<Instant, BySource> hourly(Instant now) override { return between(oldest_hour(now), now); }

  std::vector<Json> events() override {
    std::vector<Json> all;
    for (const auto& line : catalog_.read([](Connection& db) {
           return db.column<string>("select event from live_events order by recorded_at desc");
         }))
      all.push_back(Json::parse(line));
    return all;
  }

 private:
  static constexpr Instant all_time{};

  std::map<Instant, BySource> between(Instant first, Instant last) {
    std::map<Instant, BySource> hours;
    for (const auto& [hour, source, name, value] : catalog_.read([&](Connection& db) {
           return db.select<Instant, string, string, std::int64_t>(
               "select * from live_counters where hour_at between ? and ?", first, last);
         })) {
      counter(hours[hour][source], name) = value;
    }
    return hours;
  }

  Database& catalog_;
};

// A hash for all time and one for each hour, whose fields are "<counter> <source>"; and a list of events.
class RedisStatistics final : public Statistics {
 public:
  RedisStatistics(Redis& redis, const string& store_id) : redis_(redis), prefix_("headwater:stats:" + store_id) {}

  void record(const string& source, const Counts& counts, const std::optional<Json>& event, Instant now) override {
    std::vector<Redis::Command> commands;
    for (const auto& [name, count] : std::views::zip(counter_names, counts)) {
      if (count == 0) continue;
      for (const auto& key : {prefix_ + ":total", key_of(hour_of(now))})
        commands.push_back({"HINCRBY", key, fmt::format("{} {}", name, source), std::to_string(count)});
    }
    commands.push_back({"EXPIRE", key_of(hour_of(now)), std::to_string(hours_kept * 3600)});
    if (event) {
      commands.push_back({"LPUSH", prefix_ + ":events", to_text(*event)});
      commands.push_back({"LTRIM", prefix_ + ":events", "0", std::to_string(events_kept - 1)});
    }
    redis_.run_together(commands);
  }

  BySource totals() override { return read_hash(prefix_ + ":total"); }

  std::map<Instant, BySource> hourly(Instant now) override {
    std::map<Instant, BySource> hours;
    for (Instant hour = oldest_hour(now); hour <= now; hour += 1h) {
      if (auto counts = read_hash(key_of(hour)); !counts.empty()) hours[hour] = std::move(counts);
    }
    return hours;
  }

  std::vector<Json> events() override {
    std::vector<Json> all;
    for (const Json& line : redis_.run({"LRANGE", prefix_ + ":events", "0", "-1"}))
      all.push_back(Json::parse(line.get<string>()));
    return all;
  }

 private:
  [[nodiscard]] string key_of(Instant hour) const { return prefix_ + ":hour:" + format_second(hour); }

  BySource read_hash(const string& key) {
    BySource counts;
    const auto words = redis_.run({"HGETALL", key}).get<std::vector<string>>();
    for (const auto pair : words | std::views::chunk(2)) {
      const auto space = pair[0].find(' ');
      counter(counts[pair[0].substr(space + 1)], pair[0].substr(0, space)) = parse_number(pair[1]).value_or(0);
    }
    return counts;
  }

  Redis& redis_;
  string prefix_;
};

class WithStandIn final : public Statistics {
 public:
  WithStandIn(RedisStatistics usual, Statistics& stand_in) : usual_(std::move(usual)), stand_in_(stand_in) {}

  void record(const string& source, const Counts& counts, const std::optional<Json>& event, Instant now) override {
    call(&Statistics::record, source, counts, event, now);
  }
  BySource totals() override { return call(&Statistics::totals); }
  std::map<Instant, BySource> hourly(Instant now) override { return call(&Statistics::hourly, now); }
  std::vector<Json> events() override { return call(&Statistics::events); }

 private:
  template <class Result, class... Parameters>
  Result call(Result (Statistics::*method)(Parameters...), std::type_identity_t<Parameters>... arguments) {
    try {
      return (usual_.*method)(arguments...);
    } catch (const Error&) {
      return (stand_in_.*method)(arguments...);
    }
  }

  RedisStatistics usual_;
  Statistics& stand_in_;
};

}  // namespace

std::unique_ptr<Statistics> statistics_in(Database& catalog) { return std::make_unique<CatalogStatistics>(catalog); }

std::unique_ptr<Statistics> statistics_in(Redis& redis, const string& store_id, Statistics& stand_in) {
  return std::make_unique<WithStandIn>(RedisStatistics(redis, store_id), stand_in);
}

}  // namespace headwater
