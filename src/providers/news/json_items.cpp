#include "providers/news/json_items.h"

#include <fmt/ranges.h>
#include <simdjson.h>

#include "base/strings.h"
#include "formats/html_text.h"
#include "formats/links.h"
#include "formats/text.h"
#include "formats/web_text.h"

// Paths come from settings and in any order, so this reads a tree where other providers walk their JSON once.
namespace headwater::news {
namespace {

using std::string, std::string_view;
using Element = simdjson::dom::element;
using Found = simdjson::simdjson_result<Element>;

// Summaries that were cut to length end in half an emoji, and templates leave line breaks in strings. JSON allows
// neither, and one such item would lose all the others.
string with_sound_strings(string_view json) {
  const auto is_half = [&](std::size_t at, string_view third_digits) {
    const auto escape = to_lower(json.substr(at, 6));
    return escape.size() == 6 && escape.starts_with("\\ud") && third_digits.contains(escape[3]);
  };
  string sound;
  bool in_string = false;
  for (std::size_t at = 0, size = 0; at < json.size(); at += size) {
    const bool is_escape = json[at] == '\\';
    const bool is_pair = is_escape && is_half(at, "89ab") && is_half(at + 6, "cdef");
    const bool is_lone = is_escape && !is_pair && is_half(at, "89abcdef");
    size = is_pair ? 12 : is_lone ? 6 : is_escape ? 2 : 1;
    in_string ^= json[at] == '"';
    if (in_string && static_cast<unsigned char>(json[at]) < ' ') {
      sound += fmt::format("\\u{:04x}", int{json[at]});
    } else {
      sound += is_lone ? "\uFFFD" : json.substr(at, size);
    }
  }
  return sound;
}

// Valid until the thread's next call.
Element parse(const Bytes& text) {
  thread_local simdjson::dom::parser parser;
  Element root;
  if (parser.parse(text.view().begin(), text.view().size(), false).get(root) == simdjson::SUCCESS) return root;
  if (const auto error = parser.parse(with_sound_strings(text.view())).get(root))
    throw Error(ErrorKind::unparsable, "the reply is not JSON ({}): {}", simdjson::error_message(error),
                excerpt(text.view()));
  return root;
}

Found at(Element from, string_view path) {
  if (path.empty()) return Found(Element(from));
  if (Found whole = from[path]; whole.error() == simdjson::SUCCESS) return whole;
  return from.at_pointer("/" + replace_all(path, ".", "/"));
}

// A list gives its members, and an object its name.
std::vector<string> texts_of(const Found& found) {
  if (found.error() != simdjson::SUCCESS || found.is_null() || found.is_bool()) return {};
  const Element value = found.value_unsafe();
  if (value.is_object()) return texts_of(value["name"]);
  std::vector<string> texts;
  if (value.is_array()) {
    for (Element member : simdjson::dom::array(value)) texts.append_range(texts_of(Found(Element(member))));
  } else if (auto text = value.is_string() ? string(string_view(value)) : simdjson::minify(value);
             !trim(text).empty()) {
    std::erase(text, '\0');
    texts.push_back(std::move(text));
  }
  return texts;
}

std::vector<string> texts_at(Element item, const JsonShape::Paths& paths) {
  for (const auto& path : paths) {
    if (auto texts = texts_of(at(item, path)); !texts.empty()) return texts;
  }
  return {};
}

string text_at(Element item, const JsonShape::Paths& paths) {
  const auto texts = texts_at(item, paths);
  return texts.empty() ? "" : texts.front();
}

bool has_expired(Element feed) {
  bool expired = false;
  return feed["expired"].get(expired) == simdjson::SUCCESS && expired;
}

Item read_item(Element item, const JsonShape& shape, const string& address) {
  const auto link = single_spaced(text_at(item, shape.url));
  return {.guid = single_spaced(text_at(item, shape.guid)),
          .url = link.empty() ? "" : resolve_link(address, link),
          .title = single_spaced(shape.clean(text_at(item, shape.title))),
          .summary = shape.clean(text_at(item, shape.summary)),
          .content = shape.clean(text_at(item, shape.content)),
          .author = single_spaced(fmt::to_string(fmt::join(texts_at(item, shape.author), ", "))),
          .category = single_spaced(text_at(item, shape.category)),
          .published = text_at(item, shape.published),
          .updated = text_at(item, shape.updated)};
}

}  // namespace

JsonPage read_json_items(const Bytes& text, const JsonShape& shape, const string& address) {
  const Element root = parse(text);
  simdjson::dom::array list;
  if (at(root, shape.items).get(list) != simdjson::SUCCESS) {
    throw Error(ErrorKind::format_drift, "the reply has no list of items at {}: {}", excerpt(shape.items),
                excerpt(text.view(), 200));
  }
  JsonPage page{{}, shape.next.empty() ? "" : text_at(root, {shape.next})};
  for (const Element element : list) {
    if (Item item = read_item(element, shape, address); !item.url.empty() || !item.title.empty()) {
      page.listing.add(std::move(item));
    } else {
      page.listing.faults.push_back("an item has neither title nor link: " + excerpt(simdjson::minify(element), 200));
    }
  }
  if (page.listing.items.empty() && !page.listing.faults.empty())
    throw Error(ErrorKind::missing_identifier, "{}", page.listing.faults.front());
  return page;
}

std::optional<Listing> read_json_feed(const Bytes& text, const string& address) {
  static const JsonShape shape{.guid = {"id"},
                               .url = {"url", "external_url"},
                               .title = {"title"},
                               .summary = {"summary"},
                               .content = {"content_text"},
                               .author = {"authors", "author"},
                               .category = {"tags"},
                               .published = {"date_published"},
                               .updated = {"date_modified"},
                               .clean = [](string_view plain) { return string(trim(plain)); }};
  const Element root = parse(text);
  simdjson::dom::array list;
  if (text_at(root, {"version"}).empty() || root["items"].get(list) != simdjson::SUCCESS) return {};
  Listing listing{.title = single_spaced(text_at(root, {"title"})), .has_ended = has_expired(root)};
  for (const Element element : list) {
    Item item = read_item(element, shape, address);
    if (item.content.empty()) item.content = html_to_text(text_at(element, {"content_html"}));
    if (item.author.empty()) item.author = single_spaced(text_at(root, shape.author));
    if (item.guid.empty()) {
      listing.faults.emplace_back("an item has no id, which JSON Feed requires");
    } else {
      listing.add(std::move(item));
    }
  }
  return listing;
}

bool is_expired_json_feed(const Bytes& body) {
  try {
    return has_expired(parse(decode_text(body, "utf-8")));
  } catch (const Error&) {
    return false;
  }
}

}  // namespace headwater::news
