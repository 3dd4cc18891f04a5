#include "providers/news/feed_reader.h"

#include <fmt/ranges.h>
#include <openssl/evp.h>

#include <algorithm>
#include <functional>
#include <map>

#include "base/strings.h"
#include "formats/html_text.h"
#include "formats/links.h"
#include "formats/markup.h"
#include "formats/text.h"
#include "formats/web_text.h"
#include "providers/news/json_items.h"

namespace headwater::news {
namespace {

using std::string, std::string_view;

// `own` is the feed's format, whichever that is.
enum class Space : std::uint8_t { own, atom, dublin_core, content, other };

Space space_of(const Node& node, const Node& parent) {
  const auto uri = node.space;
  if (uri == parent.space || uri.empty() || uri.ends_with("purl.org/rss/1.0/")) return Space::own;
  if (uri == "atom" || uri.contains("w3.org/2005/Atom") || uri.contains("purl.org/atom")) return Space::atom;
  if (uri == "dc" || uri == "dcterms" || uri.contains("purl.org/dc/")) return Space::dublin_core;
  return uri == "content" || uri.contains("modules/content") ? Space::content : Space::other;
}

bool is_named(const Node& node, string_view name) {
  return node.name.size() == name.size() && equal_ignoring_case(node.name, name);
}

string from_base64(string_view text) {
  string digits(text);
  std::erase_if(digits, [](char c) { return c <= ' '; });
  string bytes(digits.size(), '\0');
  const int size =
      EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
                      reinterpret_cast<const unsigned char*>(digits.data()), static_cast<int>(digits.size()));
  bytes.resize(std::max(size, 0));
  std::erase(bytes, '\0');
  const Bytes decoded = decode_text(Bytes(std::move(bytes)), "utf-8");
  return string(decoded.view());
}

// Atom says what its text is. RSS does not.
string text_of(const Node& node, bool atom) {
  const auto type = node.attribute("type");
  const bool typed_text = type.empty() || type.contains("html") || type.starts_with("text");
  if (node.attribute("mode") == "base64" || (atom && !typed_text && !type.ends_with("xml"))) {
    const auto decoded = from_base64(node.all_text());
    return type.contains("html") ? html_to_text(decoded) : single_spaced(decoded);
  }
  if (std::ranges::any_of(node.subtree().subspan(1), std::not_fn(&Node::is_text)))
    return html_to_text(replace_all(replace_all(node.text, "<![CDATA[", ""), "]]>", ""));
  if (!atom) return plain_text(node.all_text());
  return type.contains("html") && (!type.contains("xhtml") || node.attribute("mode") == "escaped")
             ? html_to_text(node.all_text())
             : single_spaced(node.all_text());
}

string base_at(const Node& node, const string& address) {
  const auto outer = node.parent() == nullptr ? address : base_at(*node.parent(), address);
  const auto own_base = trim(node.attribute("xml:base"));
  return own_base.empty() || outer.size() + own_base.size() > longest_base ? outer : resolve_link(outer, own_base);
}

// The children of an item or a channel.
class Fields {
 public:
  struct Name {
    Space space;
    string_view local;
  };

  Fields(const Node& parent, bool atom) : parent_(parent), atom_(atom) {
    for (const Node* child : parent.elements()) {
      const Space space = space_of(*child, parent);
      children_.emplace_back(atom && space == Space::own ? Space::atom : space, child);
    }
  }

  [[nodiscard]] auto all(Name name) const {
    const auto is_it = [name](const auto& child) {
      return child.first == name.space && is_named(*child.second, name.local);
    };
    return children_ | std::views::filter(is_it) | std::views::values;
  }

  // What `read` makes of the first of `names` that gives anything.
  template <class Read>
  string first(std::initializer_list<Name> names, Read read) const {
    for (const Name name : names) {
      for (const Node* node : all(name)) {
        if (string value = read(*node); !value.empty()) return value;
      }
    }
    return "";
  }
  [[nodiscard]] string word(std::initializer_list<Name> names) const {
    return first(names, [](const Node& node) { return single_spaced(node.all_text()); });
  }
  [[nodiscard]] string text(std::initializer_list<Name> names) const {
    return first(names,
                 [&](const Node& node) { return text_of(node, atom_ || space_of(node, parent_) == Space::atom); });
  }

 private:
  const Node& parent_;
  bool atom_;
  std::vector<std::pair<Space, const Node*>> children_;
};

using enum Space;

string authors_in(const Fields& fields) {
  std::vector<string> names;
  for (const Fields::Name name : {Fields::Name{dublin_core, "creator"}, {own, "author"}, {atom, "author"}}) {
    if (!names.empty()) break;
    for (const Node* author : fields.all(name)) {
      const auto parts = author->elements();
      const auto named = std::ranges::find(parts, "name", &Node::name);
      auto text = single_spaced(text_of(named == parts.end() ? *author : **named, false));
      if (!text.empty()) names.push_back(std::move(text));
    }
  }
  return fmt::to_string(fmt::join(names, ", "));
}

string link_in(const Fields& fields, const string& address) {
  const auto resolved = [&](const Node& node, string_view link) {
    return trim(link).empty() ? "" : resolve_link(base_at(node, address), single_spaced(link));
  };
  const auto alternate = [&](bool only_pages) {
    return fields.first({{own, "link"}, {atom, "link"}}, [&](const Node& node) {
      const auto relation = node.attribute("rel");
      const auto type = node.attribute("type");
      if ((!relation.empty() && relation != "alternate") || (only_pages && !type.empty() && !type.contains("html")))
        return string();
      return resolved(node, node.has_attribute("href") ? node.attribute("href") : decode_references(node.all_text()));
    });
  };
  string link = alternate(true);
  if (link.empty()) link = alternate(false);
  if (!link.empty()) return link;
  return fields.first({{own, "guid"}}, [&](const Node& node) {
    const auto guid = single_spaced(node.all_text());
    const auto permanent = to_lower(node.attribute("isPermaLink"));
    return permanent != "false" && (is_web_link(guid) || guid.starts_with('/')) ? resolved(node, guid) : "";
  });
}

Item read_item(const Node& node, bool is_atom, const string& address) {
  const Fields fields(node, is_atom);
  const auto guid = fields.word({{own, "guid"}, {atom, "id"}});
  const auto category = [](const Node& one) {
    return single_spaced(one.has_attribute("term") ? one.attribute("term") : text_of(one, false));
  };
  return {
      .guid = guid.empty() ? single_spaced(node.attribute("rdf:about")) : guid,
      .url = link_in(fields, address),
      .title = single_spaced(fields.text({{own, "title"}, {atom, "title"}, {dublin_core, "title"}})),
      .summary = fields.text({{own, "description"}, {atom, "summary"}, {dublin_core, "description"}}),
      .content = fields.text({{content, "encoded"}, {atom, "content"}, {other, "body"}, {own, "fullitem"}}),
      .author = authors_in(fields),
      .category = fields.first({{own, "category"}, {atom, "category"}, {dublin_core, "subject"}}, category),
      .published = fields.word(
          {{own, "pubDate"}, {atom, "published"}, {atom, "issued"}, {dublin_core, "issued"}, {dublin_core, "date"}}),
      .updated =
          fields.word({{atom, "updated"}, {atom, "modified"}, {dublin_core, "modified"}, {dublin_core, "created"}}),
  };
}

std::optional<Listing> read_xml_feed(string_view xml, const string& address) {
  const Markup document = read_loose_xml(xml);
  // A server's warnings may stand before the root.
  const auto tops = document.root().subtree();
  const auto root = std::ranges::find_if(tops, [](const Node& node) {
    return is_named(node, "rss") || is_named(node, "feed") || is_named(node, "rdf") || is_named(node, "html") ||
           (is_named(node, "entry") && node.parent()->parent() == nullptr);
  });
  if (root == tops.end() || is_named(*root, "html")) return {};
  const auto runs_to_the_end = [&](const Node& node) {
    return node.text.data() + node.text.size() == xml.data() + xml.size();
  };
  const bool is_atom = is_named(*root, "feed") || is_named(*root, "entry");
  const auto channel = std::ranges::find(root->subtree(), "channel", &Node::name);
  const Fields about(is_atom || channel == root->subtree().end() ? *root : *channel, is_atom);
  Listing listing{.title = single_spaced(about.text({{own, "title"}, {atom, "title"}})),
                  .rights = about.text({{own, "copyright"}, {atom, "rights"}, {dublin_core, "rights"}})};
  if (const auto minutes = parse_number<int>(about.word({{own, "ttl"}})); minutes > 0)
    listing.time_to_live = 1min * *minutes;
  const auto feed_author = is_atom ? authors_in(about) : "";
  for (const Node& node : root->subtree()) {
    if (!is_named(node, is_atom ? "entry" : "item")) continue;
    // An item whose end tag is missing has the next for a child.
    const Node& parent = *node.parent();
    const bool is_listed = &node == &*root || &parent == &*root || is_named(parent, "channel") ||
                           is_named(parent, node.name) || is_named(parent, "items");
    if (!is_listed || (&node != &*root && space_of(node, parent) == other && !is_named(*root, "rdf"))) continue;
    if (runs_to_the_end(node)) {
      listing.faults.emplace_back("the feed breaks off inside an item");
    } else {
      Item item = read_item(node, is_atom, address);
      if (item.author.empty()) item.author = feed_author;
      listing.add(std::move(item));
    }
  }
  if (listing.items.empty() && runs_to_the_end(*root)) throw Error(ErrorKind::unparsable, "the feed is cut off");
  return listing;
}

}  // namespace

std::optional<Listing> read_feed(const Bytes& text, const string& address) {
  return trim(text.view()).starts_with('{') ? read_json_feed(text, address) : read_xml_feed(text.view(), address);
}

std::vector<string> feeds_named_in(string_view html, const string& address) {
  const Markup page = read_html(html);
  std::vector<string> announced;
  std::vector<string> linked;
  for (const Node& node : page.root().subtree()) {
    const auto link = resolve_link(address, trim(node.attribute("href")));
    if (!node.has_attribute("href") || !is_web_link(link)) continue;
    const auto type = to_lower(node.attribute("type"));
    const auto lower = to_lower(node.attribute("href"));
    if (node.name == "link" && (type.contains("rss") || type.contains("atom") || type.contains("feed+json")))
      announced.push_back(link);
    if (node.name == "a" && (lower.contains("rss") || lower.contains("/feed") || lower.ends_with(".xml")))
      linked.push_back(link);
  }
  announced.append_range(linked);
  return announced;
}

std::vector<Subscription> read_opml(string_view text) {
  const Markup document = read_loose_xml(text);
  const auto nodes = document.root().subtree();
  if (std::ranges::none_of(nodes, [](const Node& node) { return is_named(node, "opml"); }))
    throw Error(ErrorKind::unparsable, "it is not OPML");
  std::vector<Subscription> found;
  for (const Node& node : nodes) {
    std::map<string, string> values;
    for (const auto& [name, value] : node.attributes) values[to_lower(name)] = single_spaced(value);
    if (!values["xmlurl"].empty())
      found.emplace_back(values[values["title"].empty() ? "text" : "title"], values["xmlurl"]);
  }
  return found;
}

}  // namespace headwater::news
