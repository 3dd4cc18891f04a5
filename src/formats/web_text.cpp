#include "formats/web_text.h"

#include <ranges>

#include "base/strings.h"
#include "formats/text.h"

namespace headwater {
namespace {

using namespace std::string_view_literals;

// The value after `name=` in a header or a tag that is in lower case.
std::string value_of(std::string_view name, std::string_view text) {
  if (!text.contains(name)) return "";
  text = trim(text.substr(text.find(name) + name.size()));
  if (!text.starts_with('=')) return "";
  text.remove_prefix(std::min(text.find_first_not_of("= \"'"), text.size()));
  return std::string(text.substr(0, text.find_first_of("\"'; />?,")));
}

std::string charset_in_document(std::string_view body) {
  // XML 1.0, appendix F: how a wide charset spells the first "<".
  for (const auto& [start, charset] :
       {std::pair{"\0\0\0<"sv, "utf-32be"}, {"<\0\0\0"sv, "utf-32le"}, {"\0<"sv, "utf-16be"}, {"<\0"sv, "utf-16le"}}) {
    if (body.starts_with(start)) return charset;
  }
  for (const auto piece : std::views::split(body.substr(0, 4096), '<')) {
    const auto tag = to_lower(std::string_view(piece));
    if (tag.starts_with("rss") || tag.starts_with("feed") || trim(tag).starts_with('{')) break;
    if (!tag.starts_with("?xml") && !tag.starts_with("meta")) continue;
    const auto charset = value_of(tag.starts_with("meta") ? "charset" : "encoding", tag.substr(0, tag.find('>')));
    // A declaration that reads as ASCII is not in a wide charset, whatever it says.
    if (!charset.empty()) return charset.starts_with("utf") ? "utf-8" : charset;
  }
  return "";
}

}  // namespace

Bytes decode_web_text(const Bytes& body, std::string_view content_type) {
  const auto charset = value_of("charset", to_lower(content_type));
  return decode_text(body, charset.empty() ? charset_in_document(body.view()) : charset);
}

std::string_view tidy_start(std::string_view text) {
  // 0xC2 begins a no-break space, among others.
  const auto in_word = [](unsigned char c) { return c > ' ' && c != 0xC2; };
  if (text.empty() || !in_word(text.front())) return {};
  const auto is_tidy = [&](std::size_t at) {
    return static_cast<unsigned>(in_word(text[at])) | (static_cast<unsigned>(text[at] == ' ') & in_word(text[at + 1]));
  };
  constexpr std::size_t block = 16;  // tested without a branch, which makes it a few vector instructions
  std::size_t end = 0;
  for (; end + block < text.size(); end += block) {
    unsigned char all = 1;
    for (std::size_t i = 0; i < block; ++i) all &= is_tidy(end + i);
    if (all == 0) break;
  }
  while (end + 1 < text.size() ? is_tidy(end) != 0 : end < text.size() && in_word(text[end])) ++end;
  return text.substr(0, end);
}

std::string single_spaced(std::string_view text) {
  std::string line;
  line.reserve(text.size());
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto words = tidy_start(text.substr(i));
    line += words;
    i += words.size();
    if (i == text.size()) break;
    const bool no_break_space = text[i] == '\xC2' && text.substr(i).starts_with("\u00A0");
    const char c = no_break_space ? ' ' : text[i];
    i += no_break_space ? 1 : 0;
    if (static_cast<unsigned char>(c) > ' ') {
      line += c;
    } else if (is_blank(c) && !line.empty() && line.back() != ' ') {
      line += ' ';
    }
  }
  if (line.ends_with(' ')) line.pop_back();
  return line;
}

}  // namespace headwater
