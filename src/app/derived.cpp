#include "app/derived.h"

#include "derived/companies/tables.h"
#include "derived/events/events.h"
#include "derived/stories/articles.h"
#include "derived/timeline/mentions.h"

namespace headwater::app {

std::vector<Derived> derived_tables(Project& project, const Clocks& clocks) {
  // The index knows only the present.
  ArticleIndex* const index = clocks.as_of || clocks.available_by ? nullptr : &project.article_index();
  auto all = project.views() | std::ranges::to<std::vector<Derived>>();
  all.append_range(company_tables());
  all.append_range(event_tables());
  all.append_range(article_tables(index));
  all.emplace_back(company_mentions(index));
  return all;
}

}  // namespace headwater::app
