#pragma once

#include <map>
#include <string>

#include "query/computed.h"

namespace headwater {

class ArticleIndex;

// The kind of decision that holds a user's changes: an `article_id`, and any of `is_processed`, `title` and `category`.
inline constexpr std::string_view article_edit = "article_edit";

// By article, all the changes that were made up to a time, the later over the earlier.
std::map<std::string, Json> article_edits(const Storage& files, Instant as_of);

// `articles`, and what it is made from. Stories come from `index`, or without one are grouped afresh.
std::vector<Derived> article_tables(ArticleIndex* index);

}  // namespace headwater
