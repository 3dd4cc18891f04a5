#include "cli/news_commands.h"

#include "app/articles.h"
#include "app/sources.h"
#include "app/timeline.h"
#include "base/strings.h"
#include "derived/index/article_index.h"

namespace headwater {
namespace {

app::FeedSettings feed_settings(const Call& call) {
  return {call.maybe("--name"), call.maybe("--timezone"), call.flag("--full-text")};
}

Report list_articles(Call& call) {
  ArticleFilter filter{.category = call.maybe("--category"),
                       .search = call.maybe("WORDS"),
                       .since = call.start("--since"),
                       .until = call.instant("--until"),
                       .limit = call.count("--limit").value_or(50)};
  if (call.flag("--source")) filter.source = call.project().source(call.text("--source")).name;
  if (call.flag("--unprocessed")) filter.is_processed = false;
  call.project().article_index().refresh(call.project().open());
  return app::list_articles(call.project(), filter, call.maybe("--company"));
}

Report edit_article(Call& call) {
  app::ArticleEdit edit{.title = call.maybe("--title"), .category = call.maybe("--category")};
  if (call.flag("--processed") || call.flag("--unprocessed")) edit.is_processed = call.flag("--processed");
  return app::edit_article(call.project(), call.text("ID"), edit);
}

Report timeline(Call& call) {
  return app::timeline(call.project(), call.all("COMPANY"),
                       {call.start("--since"), call.maybe("--consumer"), call.list("--without")});
}

}  // namespace

std::vector<Command> news_commands() {
  const Command::Parameter timezone{"--timezone ZONE",
                                    "for dates that name none, such as Asia/Seoul; UTC if not given"};
  const Command::Parameter since{"--since TIME",
                                 "leave out what is older than a time, the start of a UTC day, or an age such as 12h"};
  const Command::Parameter full_text{"--full-text", "also fetch each article's page"};
  return {
      {"sources add",
       "Add a feed, or find the one behind a site's address",
       {{"URL", "the feed or the site"},
        {"--name NAME", "the source's name; the host's if not given"},
        timezone,
        full_text},
       {"sources add https://news.example.com --name example --timezone Asia/Seoul"},
       [](Call& call) { return app::add_source(call.project(), call.text("URL"), feed_settings(call)); }},
      {"sources import",
       "Add the feeds of an OPML file",
       {{"FILE", "as a feed reader exports it"}, timezone, full_text},
       {"sources import subscriptions.opml"},
       [](Call& call) { return app::import_sources(call.project(), call.path("FILE"), feed_settings(call)); }},
      {"sources remove",
       "Remove a source, and keep its data",
       {{"SOURCE", "the source"}, {"--purge", "delete its data too, for good; its run log stays"}},
       {"sources remove example"},
       [](Call& call) { return app::remove_source(call.project(), call.text("SOURCE"), call.flag("--purge")); }},
      {"articles list",
       "List or search articles, newest first",
       {{"[WORDS]", "words that the title, summary or content must all have"},
        {"--source SOURCE", "only this source's"},
        {"--category TEXT", "only of this category"},
        {"--company COMPANY", "only those that name it"},
        since,
        {"--until TIME", "leave out what is newer"},
        {"--unprocessed", "only those not marked"},
        {"--limit COUNT", "how many; 50 if not given"}},
       {"articles list 'supply contract' --since 2024-01-01"},
       list_articles},
      {"articles edit",
       "Mark an article as processed, or change its title or category",
       {{"ID", "its article_id"},
        {"--processed", "mark it"},
        {"--unprocessed", "take the mark away"},
        {"--title TEXT", "a title of your own"},
        {"--category TEXT", "a category of your own"}},
       {"articles edit 3f9a1c0be27d45a86c11 --processed"},
       edit_article},
      {"timeline",
       "List a company's filings, awards and news, each event once",
       {{"COMPANY...", "names or identifiers; a story about several is listed for each"},
        since,
        {"--consumer NAME", "only what this consumer has not acknowledged"},
        {"--without SOURCES", "news sources to leave out, joined by commas"}},
       {"timeline AAPL --since 2024-01-01", "timeline 삼성전자 --consumer llm --format json"},
       timeline},
      {"ack",
       "Acknowledge events, so that a consumer is not given them again",
       {{"NAME", "the consumer"}, {"[EVENT_ID...]", "from `timeline`, which may have given none"}},
       {"ack llm dart:20240305000123"},
       [](Call& call) { return app::acknowledge(call.project(), call.text("NAME"), call.all("EVENT_ID")); }},
  };
}

}  // namespace headwater
