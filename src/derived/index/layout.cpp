#include "derived/index/layout.h"

#include <fmt/format.h>

namespace headwater::index {
namespace {

// An item's `name` stands for its link and title, and `born_as` for its first version's, if those were others.
// They, `sameness`, `link`, `sighting` and `fingerprint` are hashes. `story_id` is null for a story's first article,
// and `follows` says that an article has its story from an earlier one with the same link.
constexpr auto tables = R"(
create table marks (name text primary key, value integer not null);
create table sources (source text primary key, items integer not null, articles integer not null);
create table items (
  id integer primary key, item_id text not null unique, source text not null, sameness integer not null,
  name integer not null, born_as integer, fingerprint integer not null, first_seen integer not null,
  known_from integer not null, published_at integer, available_at integer, url_key text, url text, title text,
  author text, category text, summary text, content text);
create index items_by_sameness on items (sameness, first_seen, item_id);
create index items_by_birth on items (born_as, first_seen, item_id) where born_as is not null;
create table pages (
  source text not null, url_key text not null, fingerprint integer not null, published_at integer, title text,
  author text, content text, is_partial integer not null, primary key (source, url_key));
create table edits (article_id text primary key, is_processed integer not null, title text, category text);

create table articles (
  id integer primary key, article_id text not null, item integer not null, sameness integer not null,
  source text not null, category text, is_processed integer not null, at integer not null,
  collected_at integer not null, sighting integer not null, seen_at integer not null, link integer, bucket text,
  follows integer not null, story_id text);
create index articles_by_id on articles (article_id);
create index articles_by_sameness on articles (sameness);
create index articles_by_time on articles (at, collected_at, article_id);
create index articles_by_source on articles (source, at, collected_at, article_id);
create index articles_by_category on articles (category, at, collected_at, article_id) where category is not null;
create index articles_by_mark on articles (is_processed, at, collected_at, article_id);
create index articles_by_link on articles (link) where link is not null;
create index articles_by_bucket on articles (bucket, seen_at) where bucket is not null;
create index articles_by_story on articles (story_id) where story_id is not null;

create virtual table search using fts5 (tokens, content = '', contentless_delete = 1, tokenize = "ascii tokenchars '_'");
create table mentions (
  company_id text not null, article integer not null, field text not null, written text not null, rule text not null,
  primary key (company_id, article)) without rowid;
create index mentions_by_article on mentions (article);
create table unread (article integer primary key);
)";

}  // namespace

std::string_view layout() { return tables; }

std::int64_t first_id_at(Instant time) {
  return std::chrono::floor<std::chrono::seconds>(time).time_since_epoch().count() * ids_a_second;
}

void make_empty(Connection& db) {
  db.run_script("drop table if exists search");
  for (const auto& table : db.column<std::string>("select name from sqlite_schema where type = 'table'"))
    db.run_script(fmt::format("drop table {}", table));
  db.run_script(tables);
}

std::int64_t mark(Connection& db, std::string_view name) {
  return db.has_table("marks") ? db.value<std::int64_t>("select value from marks where name = ?", name).value_or(0) : 0;
}

void set_mark(Connection& db, std::string_view name, std::int64_t value) {
  db.execute("insert or replace into marks values (?, ?)", name, value);
}

}  // namespace headwater::index
