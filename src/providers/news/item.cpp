#include "providers/news/item.h"

#include <unordered_map>
#include <unordered_set>

#include "base/hash.h"
#include "base/quantities.h"
#include "base/strings.h"
#include "formats/html_text.h"
#include "formats/links.h"
#include "formats/markup.h"
#include "formats/text.h"
#include "formats/web_text.h"
#include "providers/news/dates.h"
#include "providers/news/tables.h"

namespace headwater::news {
namespace {

using std::string;

Zone read_zone(Settings& settings, std::string_view by_default) {
  const auto name = settings.text("timezone");
  try {
    return Zone(name.value_or(string(by_default)));
  } catch (const Error&) {
    throw settings.problem("timezone", R"(must name a zone, such as "Asia/Seoul" or "America/New_York")");
  }
}

// Headlines use angle brackets as quotes, as in "<CEO 인터뷰>", so an opening tag alone proves nothing.
bool looks_like_html(std::string_view text) {
  const auto is_tag = [](std::string_view after) {
    return std::ranges::any_of(
        std::array{"/", "br", "BR", "p>", "P>", "p ", "img ", "IMG ", "hr", "!--", "a href", "div"},
        [&](std::string_view start) { return after.starts_with(start); });
  };
  for (auto at = text.find('<'); at != string::npos; at = text.find('<', at + 1)) {
    if (is_tag(text.substr(at + 1))) return true;
  }
  return false;
}

// Whether a name stands for one thing throughout a document.
class Names {
 public:
  // Both must outlive this.
  void note(Text name, Text thing) {
    if (name.empty()) return;
    const auto [entry, added] = things_.try_emplace(name, thing);
    if (!added && entry->second != thing) shared_.insert(name);
  }
  [[nodiscard]] bool identifies(Text name) const { return !name.empty() && !shared_.contains(name); }
  [[nodiscard]] bool is_shared(Text name) const { return shared_.contains(name); }

 private:
  std::unordered_map<Text, Text> things_;
  std::unordered_set<Text> shared_;
};

// Whether a guid or a link has stood for several articles, in this reply or an earlier one. If so, it is remembered.
bool was_ever_shared(const Names& names, const string& name, std::size_t kind, SharedNames& shared) {
  constexpr std::size_t most_remembered = 32;
  if (shared.empty() && !names.is_shared(name)) return false;
  const std::int64_t digest = quick_hash(fmt::format("{} {}", kind, name));
  if (std::ranges::contains(shared, digest)) return true;
  if (!names.is_shared(name)) return false;
  if (shared.size() == most_remembered) shared.erase(shared.begin());
  shared.push_back(digest);
  return true;
}

// A guid's fragment may be all that tells two posts on one page apart.
string guid_key(const string& guid, const Options& options) {
  const auto fragment = std::min(guid.find('#'), guid.size());
  return link_key(guid.substr(0, fragment), options.drop_parameters) + guid.substr(fragment);
}

}  // namespace

void Listing::add(Item item) {
  constexpr std::int64_t most_bytes = 100 * megabyte;
  for (const string* text : {&item.guid, &item.url, &item.title, &item.summary, &item.content, &item.author, &rights})
    bytes += std::ssize(*text);
  if (bytes > most_bytes) throw Error(ErrorKind::oversized, "the items hold over {} of text", format_size(most_bytes));
  items.push_back(std::move(item));
}

Options::Options(const SourceContext& context, std::string_view default_zone)
    : source(context.name),
      charset(context.settings.text("charset").value_or("")),
      zone(read_zone(context.settings, default_zone)),
      drop_parameters(context.settings.texts("drop_parameters").value_or(std::vector<string>())),
      for_consumers(context.settings.flag("for_consumers")) {
  const std::vector<string> identities{"guid", "link", "title"};
  const auto chosen = context.settings.choice("identity", identities);
  identity = static_cast<Identity>(std::ranges::find(identities, chosen) - identities.begin());
}

Bytes Options::text_of(const Reply& reply) const {
  if (!charset.empty()) return decode_text(reply.body->bytes(), charset);
  return decode_web_text(reply.body->bytes(), find_param(reply.headers, "content-type").value_or(""));
}

string address_of(const Reply& reply) { return reply.final_url.empty() ? reply.request.full_url() : reply.final_url; }

bool is_opaque(std::string_view url_key) { return url_key.starts_with("news.google.com/"); }

string plain_text(std::string_view text) {
  return looks_like_html(text) ? html_to_text(text) : single_spaced(decode_references(text));
}

std::vector<string> identify(const std::vector<Item>& listed, const Options& options, SharedNames& shared) {
  using enum Options::Identity;
  // For each item, the names that it could go by, best first, and what tells it from another of the same name.
  std::vector<std::array<string, 4>> candidates;
  std::vector<string> things;
  for (const auto& item : listed) {
    const auto page = options.identity == title ? "" : link_key(item.url, options.drop_parameters);
    auto headline = page + "\n" + item.title;
    auto dated = headline + "\n" + item.published;
    things.push_back(item.title.empty() ? dated + item.summary + item.content : headline);
    candidates.push_back({options.identity == guid ? guid_key(item.guid, options) : "", page,
                          page.empty() || item.title.empty() ? "" : std::move(headline),
                          item.title.empty() ? "" : std::move(dated)});
  }
  std::array<Names, 4> names;
  for (const auto& [its, thing] : std::views::zip(candidates, things)) {
    for (std::size_t rank = 0; rank < its.size(); ++rank) names[rank].note(its[rank], thing);
  }
  std::vector<string> ids;
  for (const auto& [item, its] : std::views::zip(listed, candidates)) {
    std::size_t rank = 0;
    for (; rank < its.size(); ++rank) {
      const bool is_guid_or_link = rank < 2;
      if (is_guid_or_link && was_ever_shared(names[rank], its[rank], rank, shared)) continue;
      if (names[rank].identifies(its[rank])) break;
    }
    const auto name = rank < its.size() ? its[rank] : its[1] + item.published + item.summary + item.content;
    ids.push_back(quick_digest(options.source + "\n" + name).substr(0, 20));
  }
  return ids;
}

void ItemWriter::add(const Listing& listing, const Reply& reply) {
  sink.from(reply);
  for (const auto& fault : listing.faults) sink.warn(items, "bad_item", fault);
  auto rows = sink.rows(items);
  const auto ids = identify(listing.items, options, shared);
  for (const auto& [item, id] : std::views::zip(listing.items, ids)) {
    const auto updated = read_date(item.updated, options.zone);
    const auto& date_text = item.published.empty() ? item.updated : item.published;
    const auto dated = read_date(item.published, options.zone).or_else([&] { return updated; });
    if (!dated && !date_text.empty()) sink.warn(items, "unreadable_date", excerpt(date_text) + " is not a date");
    seen.emplace_back(dated.value_or(Dated{}).time, id);
    if ((dated && !days.contains(options.zone.date_of(dated->time))) || !written.insert(id).second) continue;
    const auto url = is_web_link(item.url) ? item.url : "";
    const Instant public_from = dated ? std::max(dated->time, updated.value_or(*dated).time) : reply.time;
    const auto url_key = link_key(url, options.drop_parameters);
    rows.add(options.source, id, unless_empty(url_key), unless_empty(url),
             url.empty() || item.lacks_publisher_url || is_opaque(url_key), unless_empty(item.guid),
             unless_empty(item.title), unless_empty(item.summary), unless_empty(item.snippet),
             unless_empty(item.content), unless_empty(item.author), unless_empty(item.category),
             dated.transform([](const Dated& one) { return one.time; }), unless_empty(date_text),
             dated && dated->zone_assumed, unless_empty(listing.rights), std::min(public_from, reply.time));
  }
}

}  // namespace headwater::news
