#include "providers/fred/replies.h"

#include "base/strings.h"
#include "formats/records.h"
#include "providers/fred/intervals.h"
#include "providers/fred/tables.h"

namespace headwater::fred {
namespace {

Date read_date(Text text) {
  if (const auto date = parse_date(text)) return *date;
  throw Error(ErrorKind::unparsable, "{} is not a date", excerpt(text));
}

template <class T>
T required(const Maybe<T>& value, Text field) {
  if (!value) throw Error(ErrorKind::format_drift, "the series has no {}", field);
  return *value;
}

void read_series(const Reply& reply, const std::function<void(const Record&)>& read) {
  read_json(reply.body->bytes(), [&](JsonDocument& body) { read(Record(body["seriess"].at(0).get_object())); });
}

void read_observations(const Reply& page, std::vector<Interval>& intervals) {
  read_json(page.body->bytes(), [&](JsonDocument& body) {
    for (JsonObject row : body["observations"].get_array()) {
      // Current values all bear one stamp, which says nothing of when any of them appeared.
      const Days realtime = page.request.role == role::current
                                ? Days{first_realtime, last_realtime}
                                : Days{read_date(row["realtime_start"]), read_date(row["realtime_end"])};
      const Date date = read_date(row["date"]);
      try {
        if (realtime.empty()) throw Error(ErrorKind::unparsable, "its real-time interval ends before it begins");
        intervals.emplace_back(date, realtime, Figure(json_digits(row["value"]).value_or(".")), &page);
      } catch (const Error& error) {
        throw error.within("the value for " + format_date(date));
      }
    }
  });
}

}  // namespace

PageSize page_size(const Reply& page, Text list) {
  PageSize size{};
  read_json(page.body->bytes(), [&](JsonDocument& body) {
    size.count = body["count"];
    JsonArray rows = body[list];
    size.rows = static_cast<std::int64_t>(rows.count_elements().value());
  });
  return size;
}

std::string last_updated(const Reply& series_reply) {
  std::string stamp;
  read_series(series_reply, [&](const Record& it) { stamp = required(it.text({"last_updated"}), "last_updated"); });
  return stamp;
}

std::vector<Date> vintage_dates(const Reply& page) {
  std::vector<Date> dates;
  read_json(page.body->bytes(), [&](JsonDocument& body) {
    for (JsonValue date : body["vintage_dates"].get_array()) dates.push_back(read_date(date));
  });
  return dates;
}

void parse_series(Text series_id, const Reply& reply, Sink& sink) {
  sink.from(reply);
  read_series(reply, [&](const Record& it) {
    sink.rows(series).add(series_id, required(it.text({"title"}), "title"), it.text({"units"}), it.text({"frequency"}),
                          it.text({"seasonal_adjustment"}), it.date({"observation_start"}),
                          it.date({"observation_end"}), required(it.instant({"last_updated"}), "last_updated"),
                          it.text({"notes"}));
  });
}

void parse_observations(Text series_id, std::span<const Reply> pages, Sink& sink) {
  std::vector<Interval> intervals;
  for (const Reply& page : pages) read_observations(page, intervals);
  add_intervals(series_id, std::move(intervals), sink);
}

}  // namespace headwater::fred
