#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "formats/selector.h"

namespace headwater::news {

struct Article {
  std::string title{}, author{}, published{};
  std::string body{};  // a paragraph a line; empty if the page has none
  bool by_selector = false;
  std::string why_partial{};  // the sign of a paywall, if there is one
};

// The article in a page of UTF-8. Its body is what `body` selects, if that has any text; else general rules find it.
Article extract_article(std::string_view html, const std::optional<Selector>& body = {});

// What a reader sees of an element, a line for each block.
std::string visible_text(const Node& element);

}  // namespace headwater::news
