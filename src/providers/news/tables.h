#pragma once

#include "schema/table.h"

namespace headwater::news {

// Kept as it was when the version was first seen. A change here alone, such as a new tracking parameter, is no edit.
template <class T>
ColumnOf<T> incidental(std::string name, std::string about, ColumnOptions options = {}) {
  return detail::make_column<T>(Role::system, std::move(name), std::move(about), options);
}

inline const TableOf items{
    {.name = "news_items",
     .about = "What each source says of an article in its feed, API or listing. Read it through `articles`.",
     .dated_by = "published_at"},
    key<Text>("source", "the source's name", Shape::repeating),
    key<Text>("article_id", "a hash of the source's name and the item's guid, else its link, else its title and date"),
    column<Maybe<Text>>("url_key", "the link without scheme, fragment and tracking parameters"),
    incidental<Maybe<Text>>("url", "the link as it was given with this version; only http and https"),
    incidental<bool>("publisher_url_unknown", "`url` is null, or leads to Google News or to Naver's copy"),
    incidental<Maybe<Text>>("guid", "the publisher's id for the item; for Naver, its press and article numbers"),
    column<Maybe<Text>>("title", "plain text"),
    column<Maybe<Text>>("summary", "plain text"),
    incidental<Maybe<Text>>("snippet", "Naver's passages around the words of whichever query found it first"),
    column<Maybe<Text>>("content", "the body as plain text, if the source carries it"),
    column<Maybe<Text>>("author", "names, joined by commas"),
    column<Maybe<Text>>("category", "the first that is given", {.shape = Shape::repeating}),
    column<Maybe<Instant>>("published_at", "else when it was updated; null if it has no date that can be read"),
    incidental<Maybe<Text>>("published_text", "the date as it was written"),
    incidental<bool>("zone_assumed", "the date named no zone, so the source's `timezone` was used"),
    incidental<Maybe<Text>>("rights", "the feed's copyright line", {.shape = Shape::repeating}),
    available_at("when it was published or last updated, or if that is unknown or later, when it was fetched"),
};

inline const TableOf pages{
    {.name = "article_pages", .about = "What `full_text` found at each article's address."},
    key<Text>("source", "the source's name", Shape::repeating),
    key<Text>("url_key", "as in news_items"),
    column<Text>("status", "extracted, partial, no_body, not_html, unavailable or refused",
                 {.shape = Shape::repeating}),
    column<Maybe<Text>>("detail", "how the body was found, or why there is none", {.shape = Shape::repeating}),
    column<Maybe<Text>>("final_url", "where redirects led"),
    column<Maybe<Text>>("title", "the page's own"),
    column<Maybe<Text>>("author", "the page's own"),
    column<Maybe<Instant>>("published_at", "the page's own"),
    column<Maybe<Text>>("content", "the body as plain text, a paragraph a line"),
    available_at("when it was fetched"),
};

}  // namespace headwater::news
