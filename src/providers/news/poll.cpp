#include "providers/news/poll.h"

#include "base/json.h"
#include "base/quantities.h"
#include "base/strings.h"
#include "formats/links.h"
#include "providers/news/dates.h"
#include "providers/news/json_items.h"
#include "providers/news/page_fetch.h"
#include "providers/news/tables.h"

namespace headwater::news {
namespace {

constexpr std::size_t ids_remembered = 5;
constexpr Duration overlap = 1h;  // articles are indexed later than the time that they bear

constexpr const char* ended_role = "ended";  // of a poll after the one that stored a feed's last items

Days days_of(const Unit& unit) {
  const auto day = [&](std::string_view name) { return find_param(unit.params, name).and_then(parse_date); };
  return {day("from").value_or(all_days.first), day("to").value_or(all_days.last)};
}

Instant time_of(const Item& item, const Zone& zone) {
  return read_date(item.published.empty() ? item.updated : item.published, zone).value_or(Dated{}).time;
}

// For how long its headers say that a reply stays fresh. By RFC 9111, `max-age` wins over `Expires`.
Duration freshness_of(const Reply& reply, const Zone& zone) {
  constexpr Text max_age = "max-age=";
  const auto control = to_lower(find_param(reply.headers, "cache-control").value_or(""));
  for (const Text directive : split(control, ',')) {
    if (trim(directive).starts_with(max_age))
      return 1s * parse_number<int>(trim(directive).substr(max_age.size())).value_or(0);
  }
  const auto expires = read_date(find_param(reply.headers, "expires").value_or(""), zone);
  return expires ? expires->time - reply.time : Duration();
}

Verdict judge(const Reply& reply) {
  Verdict verdict = judge_by_status(reply);
  // One article's refusal says nothing of the source, and is recorded as that page's status.
  if (reply.request.role == page_role) return verdict.action == Verdict::Action::retry ? verdict : Verdict{};
  if (reply.ok() && reply.request.role == ended_role && is_expired_json_feed(reply.body->bytes()))
    return {Verdict::Action::pause, "the feed says that it has expired, and will have no more items"};
  if (reply.ok()) return {};
  if (reply.status == 410) return {Verdict::Action::pause, "HTTP 410: the publisher has removed this address for good"};
  return verdict;
}

}  // namespace

Bookmark Bookmark::of(const Unit& unit) {
  if (unit.cursor.empty()) return {};
  const Json json = Json::parse(unit.cursor);
  return {json.at("moved_to"),
          json.at("newest"),
          from_micros(json.at("newest_time")),
          json.value("has_ended", false),
          1min * json.value("ttl", std::int64_t{0}),
          json.value("shared", SharedNames())};
}

Job::Info Poll::info() const {
  return {.name = "news_poll", .parser_version = 3, .tables = {&items}, .whole_by_default = true};
}

void Poll::plan(Planner& planner) const {
  Params bounds;
  const Days days = planner.days();
  if (days.first > all_days.first) bounds.emplace_back("from", format_date(days.first));
  if (days.last <= utc_date(planner.now())) bounds.emplace_back("to", format_date(days.last));
  for (const auto& key : keys_) planner.want({.key = key, .params = bounds, .final_at = never});
}

void Poll::parse(const Capture& capture, std::size_t /*part*/, Sink& sink) const {
  const Unit& unit = capture.task.units.front();
  const Days days = days_of(unit);
  Bookmark mark = Bookmark::of(unit);
  ItemWriter writer{options_, days, mark.shared, sink};
  std::string detail;
  for (const Reply& reply : capture.replies) {
    const Listing listing = read(reply);
    mark.has_ended = listing.has_ended;
    mark.time_to_live = std::max(listing.time_to_live.value_or(Duration()), freshness_of(reply, options_.zone));
    if (mark.time_to_live >= 1min)
      detail = fmt::format("the publisher asks for {} between polls", format_count(mark.time_to_live / 1min, "minute"));
    writer.add(listing, reply);
  }
  if (capture.replies.front().moved) mark.moved_to = capture.replies.front().final_url;

  std::vector<Sighting>& seen = writer.seen;
  std::ranges::stable_sort(seen, std::greater(), &Sighting::published);
  const bool joins_up = seen.empty() || mark.newest.empty() || std::ranges::any_of(seen, [&](const auto& one) {
                          return std::ranges::contains(mark.newest, one.article_id) ||
                                 (one.published != Instant() && one.published < mark.newest_time);
                        });
  const auto gap = joins_up ? ""
                            : fmt::format(
                                  "gap: none of the {} items on offer reaches back to the last poll, so "
                                  "some may have been missed; poll more often",
                                  seen.size());
  if (!joins_up) sink.warn(items, "gap", fmt::format("{}: {}", unit.key, gap));
  // Items past --to were not stored, so they are not yet known.
  if (!seen.empty() && days.last == all_days.last) {
    mark.newest = seen | std::views::take(ids_remembered) | std::views::transform(&Sighting::article_id) |
                  std::ranges::to<std::vector>();
    mark.newest_time = std::min(seen.front().published, capture.id);
  }
  const Json cursor{
      {"moved_to", mark.moved_to},   {"newest", mark.newest},           {"newest_time", to_micros(mark.newest_time)},
      {"has_ended", mark.has_ended}, {"ttl", mark.time_to_live / 1min}, {"shared", mark.shared}};
  sink.settle(unit, seen.empty() ? Outcome::empty : Outcome::collected, joins_up ? detail : gap, to_text(cursor));
}

Request Poll::conditional_request(const Unit& unit) const {
  const Bookmark mark = Bookmark::of(unit);
  // Credentials go to the address that is asked for, which must therefore stay the user's choice.
  const bool has_moved = !mark.moved_to.empty() && options_.credentials.empty();
  return {.url = has_moved ? mark.moved_to : link_to_request(unit.key),
          .role = mark.has_ended ? ended_role : "",
          .conditional = !unit.cursor.empty(),
          .home = unit.key};
}

bool Poll::is_far_enough(const Listing& page, const Unit& unit) const {
  if (page.items.empty()) return true;
  Bookmark mark = Bookmark::of(unit);
  const Instant oldest = time_of(page.items.back(), options_.zone);
  if (oldest == Instant())
    return std::ranges::find_first_of(mark.newest, identify(page.items, options_, mark.shared)) != mark.newest.end();
  if (oldest > time_of(page.items.front(), options_.zone)) return false;  // the list runs the other way
  return oldest < mark.newest_time - overlap || options_.zone.date_of(oldest) < days_of(unit).first;
}

Connector connect(const SourceContext& source, const Options& options, std::shared_ptr<const Poll> poll) {
  Connector connector{.service = {.account = "news:" + source.name,
                                  .default_rates = {{100, 1h}},
                                  .credentials = options.credentials,
                                  .max_body = 16 * megabyte,
                                  .site = options.url,
                                  .judge = judge},
                      .jobs = {std::move(poll)},
                      .for_consumers = options.for_consumers.value_or(true)};
  if (auto job = page_fetch(source.settings, options)) connector.jobs.push_back(std::move(job));
  return connector;
}

}  // namespace headwater::news
