#include "base/hash.h"
#include "base/strings.h"
#include "formats/links.h"
#include "formats/markup.h"
#include "providers/news/json_items.h"
#include "providers/news/news.h"
#include "providers/news/poll.h"
#include "providers/news/tables.h"

namespace headwater::news {
namespace {

using std::string;

struct Platform {
  std::string_view name, url, id_header, secret_header;
};
constexpr Platform hub{"hub", "https://naverapihub.apigw.ntruss.com/search/v1/news", "X-NCP-APIGW-API-KEY-ID",
                       "X-NCP-APIGW-API-KEY"};
constexpr Platform developers{"developers", "https://openapi.naver.com/v1/search/news.json", "X-Naver-Client-Id",
                              "X-Naver-Client-Secret"};

constexpr int page_size = 100;
constexpr int ceiling = 1000;  // no search reaches further back, whatever its `total` says

// Highlights go first: decoding first would turn a real "&lt;b&gt;" into one.
string without_highlights(std::string_view text) {
  return decode_references(replace_all(replace_all(text, "<b>", ""), "</b>", ""));
}

// Naver's own copy is at /article/PRESS/ID, under one host or another, and its query names only a section.
string press_and_article(std::string_view link) {
  const string key = link_key(link);
  const auto steps = split(std::string_view(key).substr(0, key.find('?')), '/');
  const auto is_number = [](std::string_view step) { return !step.empty() && std::ranges::all_of(step, is_digit); };
  if (steps.size() < 4 || !steps.front().ends_with(".naver.com")) return "";
  const auto last = std::span(steps).last<3>();
  return last[0] == "article" && is_number(last[1]) && is_number(last[2]) ? fmt::format("{}/{}", last[1], last[2]) : "";
}

class SearchPoll final : public Poll {
 public:
  using Poll::Poll;

  std::vector<Reply> fetch(const Task& task, Session& session) const override {
    const Unit& unit = task.units.front();
    std::vector<Reply> replies;
    for (int start = 1; start <= ceiling; start += page_size) {
      const Params query{{"query", unit.key},
                         {"display", std::to_string(page_size)},
                         {"start", std::to_string(start)},
                         {"sort", "date"}};
      const Listing page = read(replies.emplace_back(session.get({options().url, query})));
      if (std::ssize(page.items) + std::ssize(page.faults) < page_size || is_far_enough(page, unit)) break;
    }
    return replies;
  }

 private:
  [[nodiscard]] Listing read(const Reply& reply) const override {
    static const JsonShape shape{.items = "items",
                                 .guid = {"link"},
                                 .url = {"originallink", "link"},
                                 .title = {"title"},
                                 .summary = {"description"},
                                 .published = {"pubDate"},
                                 .clean = without_highlights};
    Listing listing = read_json_items(options().text_of(reply), shape, "").listing;
    for (Item& item : listing.items) {
      item.snippet = std::exchange(item.summary, {});  // it changes with the query, and the article does not
      const string copy = std::exchange(item.guid, {});
      item.guid = press_and_article(copy);
      if (item.guid.empty() || item.url != copy) continue;
      item.url.resize(std::min(item.url.find('?'), item.url.size()));
      item.lacks_publisher_url = true;
    }
    return listing;
  }
};

Verdict judge(const Reply& reply) {
  using enum Verdict::Action;
  Verdict verdict = judge_by_status(reply);
  if (verdict.action == deliver) return verdict;
  const Bytes body = reply.body->bytes();
  verdict.reason = fmt::format("HTTP {}: {}", reply.status, excerpt(body.view(), 200));
  if (reply.status == 401)
    return {pause, verdict.reason + "; a key works only on its own `platform`, hub or developers"};
  if (reply.status == 403) return {pause, verdict.reason + "; enable news search for this application"};
  if (reply.status != 429) return verdict;
  const Instant tomorrow = seoul().next_midnight(reply.time);
  if (body.view().contains(R"("010")") || to_lower(body.view()).contains("quota"))
    return {pause, "Naver's allowance for the day is used up", tomorrow};
  // HUB's codes are not known. News that a needless pause misses is lost, so a 429 that says it will pass is believed.
  if (!verdict.until && !body.view().contains(R"("012")")) verdict.spent_if_lasting = tomorrow;
  return verdict;
}

Connector open(const SourceContext& source) {
  Settings& settings = source.settings;
  for (const auto* key : {"keep_raw", "keep_rows"}) {
    if (std::ranges::contains(settings.keys(), key)) continue;
    throw settings.problem(key, "must be set, since Naver's terms limit how long search results may be stored")
        .with_hint(
            R"(read the terms, which are reported to allow 21 days, and set keep_raw = "21d" and keep_rows = "21d")");
  }
  const auto queries = settings.texts("queries").value_or(std::vector<string>());
  if (queries.empty() || std::ranges::any_of(queries, [](const string& query) { return trim(query).empty(); }))
    throw settings.problem("queries", R"(must list what to search for, such as ["삼성전자"])");
  const auto chosen = settings.choice("platform", {string(hub.name), string(developers.name)});
  const Platform& platform = chosen == developers.name ? developers : hub;
  Options options(source, "Asia/Seoul");
  options.url = platform.url;

  const Secret id = settings.secret("client_id");
  return {.service = {.account = fmt::format("naver:{}", id.is_set() ? quick_digest(id.reveal()).substr(0, 8) : ""),
                      .default_rates = {{5, 1s}},
                      .published_limits = {{25'000, one_day, "Asia/Seoul"}},
                      .credentials = {{Credential::In::header, string(platform.id_header), id},
                                      {Credential::In::header, string(platform.secret_header),
                                       settings.secret("client_secret")}},
                      .max_body = 4 * megabyte,
                      .judge = judge},
          .jobs = {std::make_shared<SearchPoll>(options, queries)},
          .for_consumers = options.for_consumers.value_or(false)};  // the terms are reported to forbid input to AI
}

constexpr std::string_view example =
    R"(# Naver's news search. Its terms limit how long results may be stored: read them, then set both ages.
client_id = "${NAVER_CLIENT_ID}"
client_secret = "${NAVER_CLIENT_SECRET}"
queries = ["삼성전자"]
keep_raw = "21d"
keep_rows = "21d"
# platform = "developers"   # for a key from the Developers Center; default: "hub", NAVER API HUB
)";

}  // namespace

Provider naver_provider() {
  return {.name = "naver", .example = example, .every = 30min, .tables = {&items, &pages}, .open = open};
}

}  // namespace headwater::news
