#include "base/strings.h"
#include "formats/links.h"
#include "formats/web_text.h"
#include "providers/news/address.h"
#include "providers/news/extraction.h"
#include "providers/news/news.h"
#include "providers/news/page_fetch.h"
#include "providers/news/poll.h"
#include "providers/news/tables.h"

namespace headwater::news {
namespace {

using std::string;

struct Selectors {
  Selector items;
  std::optional<Selector> link, title, summary, author, category, published;
};

const Node* find(const std::optional<Selector>& selector, const Node& item) {
  return selector ? selector->first(item) : nullptr;
}

string line_of(const Node* node) { return node == nullptr ? "" : single_spaced(visible_text(*node)); }

// The link that the title is or holds, else the item's first that has words.
const Node* link_of(const Node& item, const Node* title) {
  for (const Node* above = title; above != nullptr && above >= &item; above = above->parent()) {
    if (above->has_attribute("href")) return above;
  }
  for (const Node* scope : {title, &item}) {
    for (const Node& node : scope == nullptr ? std::span<const Node>() : scope->subtree()) {
      if (node.has_attribute("href") && !line_of(&node).empty()) return &node;
    }
  }
  return nullptr;
}

class ListingPoll final : public Poll {
 public:
  ListingPoll(const Options& options, Selectors selectors)
      : Poll(options, {options.url}), selectors_(std::move(selectors)) {}

  std::vector<Reply> fetch(const Task& task, Session& session) const override {
    Request request = conditional_request(task.units.front());
    // A page, unlike a feed, was not published for programs, unless the site gave out a key to it.
    request.untrusted = options().credentials.empty();
    Reply reply = session.get(request);
    if (!reply.refusal.empty()) throw Error(ErrorKind::terminal, "{}", reply.refusal);
    return {std::move(reply)};
  }

 private:
  [[nodiscard]] Listing read(const Reply& reply) const override {
    const Bytes html = options().text_of(reply);
    const Markup page = read_html(html.view());
    static const Selector declared_base("base[href]");
    const Node* declared = declared_base.first(page.root());
    const Text written = declared == nullptr ? "" : trim(declared->attribute("href"));
    const auto base = resolve_link(address_of(reply), written.size() > longest_base ? "" : written);
    Listing listing;
    for (const Node* node : selectors_.items.all(page.root())) {
      if (Item item = read_item(*node, base); !item.title.empty()) listing.add(std::move(item));
    }
    if (listing.items.empty())
      throw Error(ErrorKind::format_drift,
                  "the selectors find no item with a title; the page's layout may have changed");
    return listing;
  }

  [[nodiscard]] Item read_item(const Node& node, const string& base) const {
    const Node* title = find(selectors_.title, node);
    const Node* link = selectors_.link ? find(selectors_.link, node) : link_of(node, title);
    const Node* date = find(selectors_.published, node);
    const auto href = link == nullptr ? "" : single_spaced(link->attribute("href"));
    const auto stated = date == nullptr ? "" : single_spaced(date->attribute("datetime"));
    return {.url = href.empty() || href == "#" ? "" : resolve_link(base, href),
            .title = line_of(selectors_.title ? title : link),
            .summary = line_of(find(selectors_.summary, node)),
            .author = line_of(find(selectors_.author, node)),
            .category = line_of(find(selectors_.category, node)),
            .published = stated.empty() ? line_of(date) : stated};
  }

  Selectors selectors_;
};

Connector open(const SourceContext& source) {
  Options options(source);
  read_address(source.settings, options);
  const auto css = [&](std::string_view key) { return read_selector(source.settings, key); };
  const auto listed = css("items");
  if (!listed)
    throw source.settings.problem("items",
                                  R"(must be a CSS selector for each article in the list, such as "ul.news > li")");
  Selectors selectors{*listed,       css("link"),     css("title"),    css("summary"),
                      css("author"), css("category"), css("published")};
  return connect(source, options, std::make_shared<ListingPoll>(options, std::move(selectors)));
}

constexpr std::string_view example = R"(# A site with no feed: its listing page, and CSS selectors.
url = "https://www.example.com/newsroom"
items = "ul.news > li"
# title = "h3"          # within an item; likewise link, summary, author, category and published
# full_text = true      # also fetch each article's page, and extract its body
)";

}  // namespace

Provider web_provider() {
  return {.name = "web", .example = example, .every = 1h, .tables = {&items, &pages}, .open = open};
}

}  // namespace headwater::news
