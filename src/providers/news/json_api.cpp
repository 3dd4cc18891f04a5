#include <set>

#include "base/strings.h"
#include "formats/links.h"
#include "providers/news/address.h"
#include "providers/news/json_items.h"
#include "providers/news/news.h"
#include "providers/news/poll.h"
#include "providers/news/tables.h"

namespace headwater::news {
namespace {

using std::string;

struct Paging {
  string by;         // none, page, offset, cursor or link
  string parameter;  // that carries the page, offset or cursor
  std::int64_t first = 0, most_pages = 1;
};

string origin_of(const string& url) { return link_key(resolve_link(url, "/")); }

class ApiPoll final : public Poll {
 public:
  ApiPoll(const Options& options, JsonShape shape, Paging paging)
      : Poll(options, {options.url}), shape_(std::move(shape)), paging_(std::move(paging)) {}

  std::vector<Reply> fetch(const Task& task, Session& session) const override {
    std::vector<Reply> replies;
    Request request{link_to_request(options().url)};
    std::set<string> bodies;
    for (std::int64_t position = paging_.first; std::ssize(replies) < paging_.most_pages;) {
      if (paging_.by == "page" || paging_.by == "offset")
        request.query = {{paging_.parameter, std::to_string(position)}};
      const Reply& reply = replies.emplace_back(session.get(request));
      const auto [listing, next] = read_page(reply);
      const bool repeats = !bodies.insert(reply.sha256).second;
      if (repeats || is_far_enough(listing, task.units.front()) || (!shape_.next.empty() && next.empty())) break;
      position += paging_.by == "page" ? 1 : std::ssize(listing.items) + std::ssize(listing.faults);
      if (paging_.by == "cursor") request.query = {{paging_.parameter, next}};
      if (paging_.by == "link") request.url = next_address(reply, next);
    }
    return replies;
  }

 private:
  [[nodiscard]] JsonPage read_page(const Reply& reply) const {
    return read_json_items(options().text_of(reply), shape_, address_of(reply));
  }
  [[nodiscard]] Listing read(const Reply& reply) const override { return read_page(reply).listing; }

  // The key is sent with the request, so the reply may not point it at another host.
  [[nodiscard]] string next_address(const Reply& reply, const string& next) const {
    auto address = link_to_request(without_credentials(resolve_link(reply.request.url, next), options()));
    if (origin_of(address) != origin_of(options().url))
      throw Error(ErrorKind::terminal, "the next page is on another host, {}", excerpt(origin_of(address)));
    return resolve_link(options().url,
                        address.substr(std::min(address.find('/', address.find("//") + 2), address.size())));
  }

  JsonShape shape_;
  Paging paging_;
};

JsonShape read_shape(Settings& settings) {
  const auto paths = [&](std::string_view key, JsonShape::Paths usual) {
    return settings.texts(key).value_or(std::move(usual));
  };
  return {.items = settings.text("items").value_or(""),
          .next = settings.text("next").value_or(""),
          .guid = paths("id", {"id"}),
          .url = paths("link", {"url", "link"}),
          .title = paths("title", {"title", "headline"}),
          .summary = paths("summary", {"summary", "description"}),
          .content = paths("content", {"content"}),
          .author = paths("author", {"author"}),
          .category = paths("category", {"category"}),
          .published = paths("published", {"published_at", "publishedAt", "published", "date"})};
}

Paging read_paging(Settings& settings, const JsonShape& shape) {
  const string by = settings.choice("paging", {"none", "page", "offset", "cursor", "link"});
  if ((by == "cursor" || by == "link") && shape.next.empty())
    throw settings.problem("next", "must say where a reply names its next page");
  Paging paging{by, settings.text("page_parameter").value_or(by),
                settings.integer("first_page").value_or(by == "page" ? 1 : 0),
                settings.count("max_pages").value_or(10)};
  if (by == "none") paging.most_pages = 1;
  return paging;
}

std::vector<Credential> read_credentials(Settings& settings) {
  const Secret key = settings.secret("api_key");
  if (const auto header = settings.text("key_header")) return {{Credential::In::header, *header, key}};
  if (const auto parameter = settings.text("key_parameter")) return {{Credential::In::query, *parameter, key}};
  if (key.is_set()) throw settings.problem("api_key", "needs key_header or key_parameter, to say how it is sent");
  return {};
}

Connector open(const SourceContext& source) {
  Options options(source);
  read_address(source.settings, options);
  const JsonShape shape = read_shape(source.settings);
  const Paging paging = read_paging(source.settings, shape);
  options.credentials.append_range(read_credentials(source.settings));
  return connect(source, options, std::make_shared<ApiPoll>(options, shape, paging));
}

constexpr std::string_view example = R"(# Any news API that answers in JSON, newest first.
url = "https://api.example.com/v1/news?language=en"
items = "articles"              # where the list is, such as "data.results"
# api_key = "${NEWS_API_KEY}"
# key_header = "X-Api-Key"      # or key_parameter = "apikey"
# published = "meta.date"       # likewise id, link, title, summary, content, author and category
# paging = "page"               # or "offset"; or "cursor" or "link", with next = "where.it.is"
)";

}  // namespace

Provider json_api_provider() {
  return {.name = "json_api", .example = example, .every = 1h, .tables = {&items, &pages}, .open = open};
}

}  // namespace headwater::news
