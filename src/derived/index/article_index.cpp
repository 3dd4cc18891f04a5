#include "derived/index/article_index.h"

#include <algorithm>
#include <ranges>

#include "base/hash.h"
#include "catalog/counters.h"
#include "db/sqlite.h"
#include "derived/companies/directory.h"
#include "derived/index/following.h"
#include "derived/index/layout.h"
#include "derived/index/writer.h"
#include "derived/stories/articles.h"
#include "derived/timeline/mentions.h"
#include "raw/decisions.h"

namespace headwater {
namespace {

using std::string, std::int64_t;

// Of all that decides what a text mentions.
int64_t fingerprint_of(const Directory& directory) {
  std::uint64_t sum = 1;
  for (const CompanyName& name : directory.names()) {
    if (name.basis == CompanyName::Basis::supplier_name) continue;
    const Company& company = directory.companies()[name.company];
    sum += quick_hash(fmt::format("{} {} {} {} {} {} {} {}", name.text, company.id, company.stock_code,
                                  name_of(name.basis), to_day_number(name.held.first), to_day_number(name.held.last),
                                  name_of(name.scope), name.is_earliest));
  }
  return static_cast<int64_t>(sum);
}

// Returns whether there were any.
bool read_some_unread(Connection& db, const Directory& directory) {
  const auto articles = db.select<int64_t, Instant, string, string>(
      "select a.id, seen_at, coalesce(title, ''), substr(coalesce(summary, ''), 1, ?) from unread "
      "cross join articles a on a.id = article cross join items on items.id = item order by article limit 5000",
      summary_characters_read);
  for (const auto& [id, time, title, opening] : articles) {
    for (const auto& [company, field, written, rule] : mentions_in_article(directory, title, opening, utc_date(time)))
      db.execute("insert into mentions values (?, ?, ?, ?, ?)", company->id, id, field, written, rule);
    db.execute("delete from unread where article = ?", id);
  }
  return !articles.empty();
}

std::vector<ArticleIndex::Member> members_of(Connection& db, std::string_view stories, const string& parameter) {
  return db.select_as<ArticleIndex::Member, string, string, string, Instant, Maybe<string>, Maybe<string>>(
      fmt::format(
          "with stories (story) as (select distinct coalesce(story_id, article_id) from {}) "
          "select story, article_id, a.source, seen_at, title, url from stories cross join articles a "
          "on story_id = story or (article_id = story and story_id is null) cross join items on items.id = item",
          stories),
      parameter);
}

}  // namespace

bool ArticleIndex::exists() const { return std::filesystem::exists(path()); }

Database& ArticleIndex::database() {
  std::call_once(opened_, [this] { database_ = open_sqlite(path()); });
  return *database_;
}

// Filling it can take minutes, far longer than SQLite would have another writer wait.
void ArticleIndex::change(const Interrupt& interrupt, const std::function<void(Connection&)>& work) {
  const auto locks = database().locks();
  while (!locks->try_acquire("index", Locks::Mode::exclusive)) interrupt.sleep(2ms);
  database().write_relaxed([&](Connection& db) {
    db.run_script("pragma secure_delete = fast; pragma journal_size_limit = 16000000");
    work(db);
  });
  database().read([](Connection& db) { db.run_script("pragma cache_size = -2000; pragma shrink_memory"); });
}

bool ArticleIndex::is_behind(const Workspace& workspace) {
  return database().read([&](Connection& db) { return index::lag_of(db, workspace).of_articles; });
}

bool ArticleIndex::refresh(const Workspace& workspace) {
  const auto lag = database().read([&](Connection& db) { return index::lag_of(db, workspace); });
  if (lag.of_articles || lag.of_commits)
    change(workspace.interrupt, [&](Connection& db) { index::catch_up(db, workspace); });
  return lag.of_articles;
}

void ArticleIndex::refresh_mentions(const Directory& directory, const Interrupt& interrupt) {
  const int64_t names = fingerprint_of(directory);
  for (bool more = true; more; interrupt.check()) {
    change(interrupt, [&](Connection& db) {
      db.run_script("pragma cache_size = -48000");
      if (index::mark(db, "names") != names)
        db.run_script("delete from mentions; insert or ignore into unread select id from articles");
      index::set_mark(db, "names", names);
      more = read_some_unread(db, directory);
    });
  }
}

void ArticleIndex::edit(const Workspace& workspace, const string& article_id, Json changes) {
  const auto count = [&] {
    return workspace.catalog().write([](Connection& db) {
      return db
          .column<int64_t>("update counters set value = value + 1 where name = ? returning value", index::edit_counter)
          .at(0);
    });
  };
  changes["article_id"] = article_id;
  change(workspace.interrupt, [&](Connection& db) {
    const int64_t before = count();
    record_decision(workspace.store, article_edit, changes);
    // If any other edit is missing here, the next refresh reads them all.
    if (const int64_t after = count(); index::mark(db, "edits") != before - 1 || after != before + 1) return;
    index::Writer writer(db);
    writer.put_edit(article_id, changes);
    writer.finish(workspace.interrupt);
    index::set_mark(db, "edits", before + 1);
  });
  refresh(workspace);
}

Report ArticleIndex::list(const ArticleFilter& filter) {
  return database().read([&](Connection& db) { return index::list(db, filter); });
}

int64_t ArticleIndex::size() {
  return std::ranges::fold_left(counts_by_source() | std::views::values, 0L, std::plus());
}

std::map<string, int64_t> ArticleIndex::counts_by_source() {
  return database().read([](Connection& db) {
    std::map<string, int64_t> counts;
    if (db.has_table("sources"))
      counts.insert_range(
          db.select_as<std::pair<string, int64_t>, string, int64_t>("select source, articles from sources"));
    return counts;
  });
}

std::vector<std::tuple<string, string>> ArticleIndex::copies() {
  return database().read([](Connection& db) {
    return db.select<string, string>("select article_id, story_id from articles where story_id is not null");
  });
}

std::vector<ArticleIndex::Mention> ArticleIndex::mentions() {
  return database().read([](Connection& db) {
    return db.select_as<Mention, string, string, string, string, string>(
        "select article_id, company_id, field, written, rule from mentions cross join articles on id = article");
  });
}

std::vector<ArticleIndex::Member> ArticleIndex::stories_that_mention(const string& company_id) {
  return database().read([&](Connection& db) {
    return members_of(db, "mentions cross join articles on id = article where company_id = ?", company_id);
  });
}

std::vector<ArticleIndex::Member> ArticleIndex::story_with(const string& article_id) {
  return database().read([&](Connection& db) { return members_of(db, "articles where article_id = ?", article_id); });
}

}  // namespace headwater
