#include "providers/fred/walk.h"

#include "base/strings.h"
#include "providers/fred/replies.h"
#include "providers/fred/tables.h"

namespace headwater::fred {
namespace {

// FRED refuses more than 2,000. The rest is room for those that appear while we ask.
constexpr std::size_t most_vintages = 1990;
constexpr int most_restarts = 2;

// FRED gives every refusal the status 400, so only its words tell them apart.
constexpr Text bad_key = "api_key", no_archive = "does not exist in ALFRED", no_vintages = "No vintage dates exist",
               too_many_vintages = "exceeds the maximum number of vintage dates";

std::string error_message(const Reply& reply) { return words_of(reply, "error_message"); }
bool says(const Reply& reply, Text words) { return !reply.ok() && error_message(reply).contains(words); }

Request request_to(Text path, const char* role, const std::string& series_id, const Params& more = {}) {
  Request request{
      fmt::format("https://api.stlouisfed.org/fred/{}", path), {{"series_id", series_id}, {"file_type", "json"}}, role};
  request.query.append_range(more);
  return request;
}

// The last window ends with 9999-12-31, never with a date of ours, which may be tomorrow in Chicago.
Params realtime_params(Days window) {
  return {{"realtime_start", format_date(window.first)}, {"realtime_end", format_date(window.last)}};
}

// All pages of a list, or else the one reply that refused it. Pages have their largest size by default.
std::vector<Reply> fetch_list(const Request& request, Text list, Session& session) {
  std::vector<Reply> pages;
  std::int64_t count = 0;
  std::int64_t offset = 0;
  for (int restarts = 0; pages.empty() || offset < count;) {
    Request next = request;
    if (offset > 0) next.query.emplace_back("offset", std::to_string(offset));
    Reply page = session.get(next);
    if (!page.ok()) return {page};
    const PageSize size = page_size(page, list);
    if (size.rows == 0 && offset < size.count && (pages.empty() || size.count == count)) {
      throw Error(ErrorKind::unparsable, "FRED counts {} {}, but gives only {}", size.count, list, offset);
    }
    if (pages.empty() || size.count == count) {
      count = size.count;
      offset += size.rows;
      pages.push_back(std::move(page));
    } else {  // a release has shifted the rows under us
      if (restarts++ == most_restarts) throw Error(ErrorKind::unparsable, "the series kept changing while it was read");
      pages.clear();
      offset = 0;
    }
  }
  return pages;
}

class VintageWalk {
 public:
  VintageWalk(std::string series_id, Params dates, Session& session)
      : series_id_(std::move(series_id)), dates_(std::move(dates)), session_(session) {}

  // Nothing if the series has no archive.
  std::vector<Reply> fetch() && {
    const auto listing = request_to("series/vintagedates", role::dates, series_id_);
    for (const Reply& page : fetch_list(listing, "vintage_dates", session_)) {
      if (page.ok()) vintages_.append_range(vintage_dates(page));
    }
    std::ranges::sort(vintages_);
    for (std::size_t first = 0; first < vintages_.size(); first += most_vintages) {
      fetch_window(first, std::min(first + most_vintages, vintages_.size()));
    }
    return std::move(pages_);
  }

 private:
  // The vintages from `first` up to but without `stop`, in a window that leaves no gap to its neighbours.
  void fetch_window(std::size_t first, std::size_t stop) {  // NOLINT(misc-no-recursion): each call halves the window
    Params query = realtime_params({first == 0 ? first_realtime : vintages_[first],
                                    stop == vintages_.size() ? last_realtime : vintages_[stop] - one_day});
    query.append_range(dates_);
    const auto pages =
        fetch_list(request_to("series/observations", role::vintages, series_id_, query), "observations", session_);
    if (pages.front().ok()) return pages_.append_range(pages);
    if (!says(pages.front(), too_many_vintages)) return;
    if (stop - first == 1) throw Error(ErrorKind::unparsable, "FRED says: {}", error_message(pages.front()));
    fetch_window(first, (first + stop) / 2);
    fetch_window((first + stop) / 2, stop);
  }

  std::string series_id_;
  Params dates_;
  Session& session_;
  std::vector<Date> vintages_;
  std::vector<Reply> pages_;
};

}  // namespace

Verdict judge(const Reply& reply) {
  using enum Verdict::Action;
  Verdict verdict = judge_by_status(reply);
  if (reply.ok()) return verdict;
  if (const auto message = error_message(reply); !message.empty()) verdict.reason += ": " + excerpt(message, 300);
  // Asking on after a 429 earns a block, and 403 and 423 are taken to be one.
  if (reply.status == 429 && !verdict.until) verdict.until = reply.time + 2s;
  if (reply.status == 403 || reply.status == 423) return {pause, verdict.reason, reply.time + 1h};
  if (reply.status != 400) return verdict;
  // A new key is refused now and then in its first days, so this pause lifts by itself.
  if (says(reply, bad_key)) return {pause, verdict.reason, reply.time + 15min};
  const bool asks_for_vintages = reply.request.role == role::dates || reply.request.role == role::vintages;
  const bool expected = says(reply, no_archive) || says(reply, no_vintages) || says(reply, too_many_vintages);
  return asks_for_vintages && expected ? Verdict{} : verdict;
}

Request series_request(const std::string& series_id) { return request_to("series", role::series, series_id); }

std::vector<Reply> fetch_observations(const std::string& series_id, const Params& dates, Session& session) {
  auto pages = VintageWalk(series_id, dates, session).fetch();
  if (!pages.empty()) return pages;
  return fetch_list(request_to("series/observations", role::current, series_id, dates), "observations", session);
}

}  // namespace headwater::fred
