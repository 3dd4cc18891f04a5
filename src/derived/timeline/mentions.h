#pragma once

#include <string>
#include <vector>

#include "derived/companies/directory.h"
#include "query/computed.h"

namespace headwater {

class ArticleIndex;

inline constexpr int summary_characters_read = 300;

struct ArticleMention {
  const Company* company;
  Text field, written;
  std::string rule;
};

// Each company once, where it is first named. `opening` is the start of the summary.
std::vector<ArticleMention> mentions_in_article(const Directory& directory, Text title, Text opening, Date day);

// `company_mentions`: the companies that each article names. They come from `index`, or without one are
// found afresh in the tables of articles.
ComputedTable company_mentions(ArticleIndex* index);

}  // namespace headwater
