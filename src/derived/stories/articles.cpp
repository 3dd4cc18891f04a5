#include "derived/stories/articles.h"

#include <ranges>

#include "derived/index/article_index.h"
#include "derived/stories/grouping.h"
#include "raw/decisions.h"

namespace headwater {
namespace {

using Inputs = ComputedTable::Inputs;

// An item that comes again under a new guid, with its link and title, is one article: the first id, the last content.
// If the newcomer is then edited, it is the heir of the earlier item, which goes by its name from there on.
constexpr auto distinct_items = R"(
    with recursive
    names as materialized (
      select article_id, source, min(_known_from) as collected_at, max(_known_from) as known_from,
             arg_min(name, _known_from) as born_as, arg_max(name, _known_from) as name
      from (select *, coalesce(url_key || ' ' || title, article_id) as name from news_items_history) group by all),
    heirs as materialized (
      select old.article_id, arg_min(heir.article_id, (heir.collected_at, heir.article_id)) as heir
      from names old join (from names where born_as <> name) heir
      on heir.source = old.source and heir.born_as = old.name and heir.collected_at > old.known_from group by all),
    lines as (from heirs
              union select lines.article_id, heirs.heir from lines join heirs on heirs.article_id = lines.heir),
    renamed as (select lines.article_id, arg_max(name, known_from) as last_name
                from lines join names on names.article_id = heir group by all)
    select * replace (first(article_id) over aliases as article_id, first(collected_at) over aliases as collected_at)
    from (select news_items.*, collected_at, coalesce(last_name, url_key || ' ' || title, article_id) as sameness
          from news_items join names using (source, article_id) left join renamed using (article_id))
    window aliases as (partition by source, sameness order by collected_at, article_id)
    qualify row_number() over (partition by source, sameness order by _known_from desc, article_id) = 1)";

constexpr auto articles = R"(
    select source, article_id, url, coalesce(edit.title, item.title, page.title) as title,
           coalesce(summary, snippet) as summary,
           if(page.status = 'partial' and length(item.content) > length(page.content), item.content,
              coalesce(page.content, item.content)) as content,
           coalesce(item.author, page.author) as author, coalesce(edit.category, item.category) as category,
           coalesce(item.published_at, page.published_at) as published_at, collected_at, item.available_at,
           coalesce(processed, 0) = 1 as is_processed, coalesce(story_id, article_id) as story_id
    from _items item left join _copies using (article_id) left join _edits edit using (article_id)
    left join article_pages page using (source, url_key))";

void group_all(const Inputs& inputs, RowWriter<Text, Text> rows) {
  std::vector<stories::Sighting> all;
  for (const Report::Row& row : inputs.rows) all.emplace_back(row[0], row[1], row[2], row[3], from_micros(row[4]));
  for (const auto& [article, story_id] : std::views::zip(all, stories::group_stories(all))) {
    if (story_id != article.article_id) rows.add(article.article_id, story_id);
  }
}

ComputedTable copies(ArticleIndex* index) {
  constexpr auto sightings =
      "select article_id, source, coalesce(url_key, '') as link, coalesce(title, '') as headline, "
      "epoch_us(coalesce(published_at, collected_at)) as micros from _items";
  const auto compute = [index](const Inputs& inputs, auto rows) {
    if (index == nullptr) return group_all(inputs, rows);
    index->refresh(inputs.workspace);
    for (const auto& [article_id, story_id] : index->copies()) rows.add(article_id, story_id);
  };
  return computed_table("_copies", "The articles that are not the first of their story.",
                        index == nullptr ? sightings : "", compute, key<Text>("article_id", "the article"),
                        column<Text>("story_id", "its story's earliest article"));
}

ComputedTable edits() {
  const auto compute = [](const Inputs& inputs, auto rows) {
    for (auto& [id, edit] : article_edits(inputs.workspace.files(), inputs.clocks.as_of.value_or(never))) {
      const auto text = [&](const char* name) {
        return edit[name].is_string() ? Maybe<Text>(edit[name].template get<Text>()) : std::nullopt;
      };
      rows.add(id, Integer{edit.value("is_processed", false) ? 1 : 0}, text("title"), text("category"));
    }
  };
  return computed_table("_edits", "What users changed in articles.", "", compute,
                        key<Text>("article_id", "the article"), column<Integer>("processed", "1 or 0"),
                        column<Maybe<Text>>("title", "null if unchanged"),
                        column<Maybe<Text>>("category", "null if unchanged"));
}

}  // namespace

std::map<std::string, Json> article_edits(const Storage& files, Instant as_of) {
  std::map<std::string, Json> latest;
  for (const Json& edit : decisions(files, article_edit)) {
    if (parse_instant(edit.at("decided_at").get<Text>()) <= as_of)
      latest[edit.at("article_id").get<std::string>()].update(edit);
  }
  return latest;
}

std::vector<Derived> article_tables(ArticleIndex* index) {
  return {View{"_items", "news_items, less those that only have a new guid.", distinct_items}, copies(index), edits(),
          View{"articles", "Each source's articles, with their pages, their stories and your edits.", articles}};
}

}  // namespace headwater
