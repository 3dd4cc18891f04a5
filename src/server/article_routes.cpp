#include <unicode/unistr.h>

#include "app/articles.h"
#include "app/fields.h"
#include "app/news_sources.h"
#include "app/timeline.h"
#include "base/strings.h"
#include "server/route.h"

namespace headwater::server {
namespace {

using std::string;

Json shortened(const Json& title) {
  constexpr int most = 50;
  if (!title.is_string()) return title;
  const auto characters = icu::UnicodeString::fromUTF8(title.get_ref<const string&>());
  if (characters.countChar32() <= most) return title;
  string start;
  return characters.tempSubString(0, characters.moveIndex32(0, most)).toUTF8String(start) + "...";
}

std::vector<Json> with_rest_fields(const Project& project, const Report& report) {
  auto articles = objects_of(report);
  for (Json& article : articles) {
    const Source* source = project.find_source(article.at("source").get<string>());
    article["id"] = article.at("article_id");
    article["source_name"] = article.at("source");
    article["source_detail"] = source == nullptr ? Json() : app::source_in_brief(*source);
    article["title_short"] = shortened(article.at("title"));
    article["published_at_display"] = app::local_time(source, article.at("published_at"));
  }
  return articles;
}

string cursor_after(const Json& article) {
  const Json& time = article.at(article.at("published_at").is_null() ? "collected_at" : "published_at");
  return fmt::format("{}_{}_{}", time.get<string>(), article.at("collected_at").get<string>(),
                     article.at("id").get<string>());
}

ArticleFilter::Place place_of(const string& cursor) {
  const auto parts = split(cursor, '_');
  const auto at = parts.size() == 3 ? parse_instant(parts[0]) : std::nullopt;
  const auto collected_at = at ? parse_instant(parts[1]) : std::nullopt;
  if (!collected_at) throw Error(ErrorKind::usage, "the cursor is not one that this list gave");
  return {*at, *collected_at, string(parts[2])};
}

WebReply list(Exchange& call) {
  const auto limit = call.limit(50);
  ArticleFilter filter{.source = call.maybe("source"),
                       .category = call.maybe("category"),
                       .story_id = call.maybe("story"),
                       .is_processed = call.truth("is_processed"),
                       .since = call.start("since"),
                       .until = call.instant("until"),
                       .after = call.maybe("cursor").transform(place_of),
                       .limit = limit + 1};
  if (!trim(call.text("q")).empty()) filter.search = call.text("q");
  call.services.index_keeper.await(call.project);
  Report found = app::list_articles(call.project, filter, call.maybe("company"));
  const bool has_more = std::ssize(found.rows) > limit;
  if (has_more) found.rows.pop_back();
  const auto articles = with_rest_fields(call.project, found);
  return list_reply(articles, has_more ? Json(cursor_after(articles.back())) : Json());
}

Json find(Exchange& call) {
  call.services.index_keeper.await(call.project);
  return with_rest_fields(call.project, app::show_article(call.project, call.text("id"))).at(0);
}

// A client may send back all that it was given, so a field that cannot change is refused only if it would.
WebReply edit(Exchange& call) {
  const Json fields = call.body();
  const Json before = find(call);
  app::FieldErrors errors;
  app::ArticleEdit changes;
  for (const auto& [field, value] : fields.items()) {
    if (before.contains(field) && before[field] == value) continue;
    if (field == "is_processed") {
      changes.is_processed = errors.flag(field, value);
    } else if (field == "title") {
      changes.title = value.is_null() ? "" : errors.line(field, value, app::longest_edit);
    } else if (field == "category") {
      changes.category =
          value.is_null() || value == "" ? "" : errors.line(field, value, app::longest_edit);  // NOLINT(*-size-empty)
    } else {
      errors.add(field, before.contains(field) ? "is read-only" : "is not a field of an article");
    }
  }
  errors.throw_if_any();
  return json_reply(with_rest_fields(call.project, app::edit_article(call.project, call.text("id"), changes)).at(0));
}

// The cursor is a place and not a count, since a consumer's acknowledgements shorten the list between its pages.
WebReply show_timeline(Exchange& call) {
  auto events = objects_of(app::timeline(call.project, {call.required("company")},
                                         {call.start("since"), call.maybe("consumer"), call.list("without")}));
  const auto cursor_of = [](const Json& event) {
    return fmt::format("{}_{}", event.at("occurred_at").get<string>(), event.at("event_id").get<string>());
  };
  const auto place = [](const string& cursor) {
    const auto time = parse_instant(cursor.substr(0, cursor.find('_')));
    if (!time) throw Error(ErrorKind::usage, "the cursor is not one that this list gave");
    return std::pair(*time, cursor.substr(cursor.find('_') + 1));
  };
  if (const auto after = call.maybe("cursor").transform(place))
    std::erase_if(events, [&](const Json& event) { return place(cursor_of(event)) <= *after; });
  const auto limit = call.limit(Exchange::most_on_a_page);
  if (std::ssize(events) <= limit) return list_reply(events);
  events.resize(limit);
  return list_reply(events, cursor_of(events.back()));
}

WebReply acknowledge(Exchange& call) {
  const Json body = call.body();
  app::FieldErrors errors;
  errors.allow_only(body, {"consumer", "event_ids"});
  const auto consumer = errors.line("consumer", body.value("consumer", Json()), 100);
  const Json ids = body.value("event_ids", Json());
  if (!ids.is_array() || ids.empty() || !std::ranges::all_of(ids, &Json::is_string))
    errors.add("event_ids", "must be a list of ids from the timeline");
  errors.throw_if_any();
  return call.page_of(app::acknowledge(call.project, consumer, ids));
}

}  // namespace

std::vector<Route> article_routes() {
  return {
      {"GET", "/articles", {"source", "category", "company", "is_processed", "since", "until", "q", "story"}, list},
      {"GET", "/articles/{id}", {}, [](Exchange& call) { return json_reply(find(call)); }},
      {"PATCH", "/articles/{id}", {}, edit},
      {"GET", "/timeline", {"company", "since", "consumer", "without"}, show_timeline},
      {"POST", "/ack", {}, acknowledge},
  };
}

}  // namespace headwater::server
