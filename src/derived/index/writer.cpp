#include "derived/index/writer.h"

#include <fmt/format.h>

#include <unordered_set>
#include <utility>

#include "base/hash.h"
#include "derived/index/layout.h"
#include "derived/index/search_terms.h"
#include "derived/stories/headline.h"

namespace headwater::index {
namespace {

using std::string, std::int64_t;

SqlValue cell(const Rows& rows, std::size_t row, std::string_view column) {
  const Cells& cells = rows.at(column);
  if (cells.is_null(row)) return {};
  return cells.uses_heap() ? to_sql(cells.text(row)) : to_sql(cells.word(row));
}

string text(const Rows& rows, std::size_t row, std::string_view column) { return string(rows.at(column).text(row)); }

// As `_items` has it: an item goes with its heir, which began later under its name and has been edited since.
int64_t sameness_of(Connection& db, int64_t name, Instant known_from) {
  for (;;) {
    const auto heir = db.select<int64_t, Instant>(
        "select name, known_from from items where born_as = ? and first_seen > ? order by first_seen, item_id limit 1",
        name, known_from);
    if (heir.empty()) return name;
    std::tie(name, known_from) = heir.front();
  }
}

struct Stored {
  int64_t id;
  string source;
  int64_t sighting;
  Regrouping::Place place;
  bool follows;
  Maybe<string> story_id;
};

std::optional<Stored> take_out(Connection& db, int64_t sameness) {
  auto found =
      db.select_as<Stored, int64_t, string, int64_t, Maybe<int64_t>, Maybe<string>, Instant, bool, Maybe<string>>(
          "select id, source, sighting, link, bucket, seen_at, follows, story_id from articles where sameness = ?",
          sameness);
  if (found.empty()) return {};
  for (const auto* sql : {"delete from articles where id = ?", "delete from search where rowid = ?",
                          "delete from mentions where article = ?", "delete from unread where article = ?"})
    db.execute(sql, found.front().id);
  return std::move(found.front());
}

struct Article {
  string id;
  int64_t item;
  string source;
  Maybe<string> url_key;
  string headline;
  Instant collected_at, seen_at, at;
  Maybe<string> category;
  bool is_processed;
  string text;
};

// The first id, and the last content.
std::optional<Article> assemble(Connection& db, int64_t sameness) {
  auto found = db.select_as<Article, string, int64_t, string, Maybe<string>, string, Instant, Instant, Instant,
                            Maybe<string>, bool, string>(
      R"(select first.item_id, item.id, item.source, item.url_key, coalesce(item.title, ''), first.first_seen,
                coalesce(item.published_at, first.first_seen),
                coalesce(item.published_at, page.published_at, first.first_seen),
                coalesce(edit.category, item.category), coalesce(edit.is_processed, 0),
                concat_ws(' ', coalesce(edit.title, item.title, page.title), item.summary,
                          iif(page.is_partial and length(item.content) > length(page.content), item.content,
                              coalesce(page.content, item.content)))
         from items first cross join items item
         left join pages page on page.source = item.source and page.url_key = item.url_key
         left join edits edit on edit.article_id = first.item_id
         where first.id = (select id from items where sameness = ?1 order by first_seen, item_id limit 1)
         and item.id = (select id from items where sameness = ?1 order by known_from desc, item_id limit 1))",
      sameness);
  return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
}

int64_t free_id_at(Connection& db, Instant time) {
  const int64_t first = first_id_at(time);
  return db
      .value<int64_t>("select id + 1 from articles where id between ? and ? order by id desc limit 1", first,
                      first + ids_a_second - 1)
      .value_or(first);
}

string search_tokens(const Article& article) {
  return fmt::format("{} {} {} {}", facet_token("source", article.source),
                     facet_token("category", article.category.value_or("")),
                     facet_token("processed", fmt::to_string(article.is_processed)), tokens_of(article.text));
}

}  // namespace

int64_t name_of_item(const Rows& items, std::size_t row) {
  if (items.at("url_key").is_null(row) || items.at("title").is_null(row))
    return quick_hash(items.at("article_id").text(row));
  return quick_hash(text(items, row, "source") + '\n' + text(items, row, "url_key") + ' ' + text(items, row, "title"));
}

void Writer::remove_item(int64_t id, int64_t sameness) {
  db_.execute("delete from items where id = ?", id);
  touched_.push_back(sameness);
  unsettled_.insert(sameness);
}

void Writer::put_item(const Rows& items, std::size_t row, Birth birth, bool keep_earlier) {
  const auto at = [&](std::string_view column) { return cell(items, row, column); };
  const auto fingerprint = static_cast<int64_t>(items.hash(row));
  const auto held = db_.select<int64_t, int64_t, int64_t, Instant, int64_t>(
      "select id, sameness, fingerprint, first_seen, coalesce(born_as, name) from items where item_id = ?",
      at("article_id"));
  for (const auto& [id, sameness, its_fingerprint, first_seen, born_as] : held) {
    if (keep_earlier && first_seen < birth.time) birth = {first_seen, born_as};
    if (its_fingerprint == fingerprint && first_seen == birth.time && born_as == birth.name) return;
    remove_item(id, sameness);
  }
  if (held.empty()) ++growth_[text(items, row, "source")].items;
  const int64_t name = name_of_item(items, row);
  const auto born_as = birth.name == name ? Maybe<int64_t>() : birth.name;
  if (born_as) {
    unsettled_.insert(*born_as);
    unsettled_.insert_range(db_.column<int64_t>("select sameness from items where born_as = ?", born_as));
  }
  touched_.push_back(sameness_of(db_, name, from_micros(items.at("_known_from").word(row))));
  db_.execute("insert into items values (null, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, coalesce(?, ?), ?)",
              at("article_id"), at("source"), touched_.back(), name, born_as, fingerprint, birth.time,
              at("_known_from"), at("published_at"), at("available_at"), at("url_key"), at("url"), at("title"),
              at("author"), at("category"), at("summary"), at("snippet"), at("content"));
}

void Writer::put_page(const Rows& pages, std::size_t row) {
  const auto at = [&](std::string_view column) { return cell(pages, row, column); };
  const auto fingerprint = static_cast<int64_t>(pages.hash(row));
  if (db_.value<int64_t>("select fingerprint from pages where source = ? and url_key = ?", at("source"),
                         at("url_key")) == fingerprint)
    return;
  db_.execute("insert or replace into pages values (?, ?, ?, ?, ?, ?, ?, ? = 'partial')", at("source"), at("url_key"),
              fingerprint, at("published_at"), at("title"), at("author"), at("content"), at("status"));
  touch_page(text(pages, row, "source"), text(pages, row, "url_key"));
}

void Writer::touch_page(const string& source, const string& url_key) {
  touched_.append_range(
      db_.column<int64_t>("select sameness from articles where link = ? and +source = ?", quick_hash(url_key), source));
}

void Writer::put_edit(const string& article_id, const Json& changes) {
  using Edit = std::tuple<bool, Maybe<string>, Maybe<string>>;
  const auto held = db_.select<bool, Maybe<string>, Maybe<string>>(
      "select is_processed, title, category from edits where article_id = ?", article_id);
  const Edit before = held.empty() ? Edit() : held.front();
  const auto changed = [&](const char* field, const Maybe<string>& old) {
    if (!changes.contains(field)) return old;
    return changes[field].is_null() ? Maybe<string>() : changes[field].get<string>();
  };
  const Edit after{changes.value("is_processed", std::get<0>(before)), changed("title", std::get<1>(before)),
                   changed("category", std::get<2>(before))};
  if (after == before) return;
  db_.execute("insert or replace into edits values (?, ?, ?, ?)", article_id, std::get<0>(after), std::get<1>(after),
              std::get<2>(after));
  touched_.append_range(db_.column<int64_t>("select sameness from articles where article_id = ?", article_id));
}

void Writer::keep_items(const string& source, const std::set<string>& item_ids) {
  derive();
  for (const auto& [id, item_id, sameness] :
       db_.select<int64_t, string, int64_t>("select items.id, item_id, sameness from articles cross join items using "
                                            "(sameness) where articles.source = ?",
                                            source)) {
    if (item_ids.contains(item_id)) continue;
    remove_item(id, sameness);
    has_deleted_ = true;
    --growth_[source].items;
  }
}

void Writer::keep_pages(const string& source, const std::set<string>& url_keys) {
  for (const auto& url_key : db_.column<string>("select url_key from pages where source = ?", source)) {
    if (url_keys.contains(url_key)) continue;
    db_.execute("delete from pages where source = ? and url_key = ?", source, url_key);
    touch_page(source, url_key);
    has_deleted_ = true;
  }
}

void Writer::follow_heirs() {
  for (const int64_t before : std::exchange(unsettled_, {})) {
    for (const auto& [id, name, known_from] :
         db_.select<int64_t, int64_t, Instant>("select id, name, known_from from items where sameness = ?", before)) {
      const int64_t now = sameness_of(db_, name, known_from);
      if (now == before) continue;
      db_.execute("update items set sameness = ? where id = ?", now, id);
      touched_.append_range(std::array{before, now});
    }
  }
}

void Writer::derive() {
  follow_heirs();
  // A large change is much faster if the pages of its indexes stay in memory. A server's polls have no need of that.
  constexpr std::size_t many = 5000;
  derived_ += touched_.size();
  if (derived_ > many) db_.run_script("pragma cache_size = -48000");
  std::unordered_set<int64_t> done;
  for (const int64_t sameness : std::exchange(touched_, {})) {
    if (done.insert(sameness).second) derive(sameness);
  }
  // FTS5 writes a segment each time that an id is below the last, so it is given them in order.
  for (const auto& [id, tokens] : std::exchange(unsearched_, {}))
    db_.execute("insert into search (rowid, tokens) values (?, ?)", id, tokens);
}

void Writer::derive(int64_t sameness) {
  auto old = take_out(db_, sameness);
  const auto article = assemble(db_, sameness);
  const int64_t sighting = article ? quick_hash(fmt::format("{} {} {} {}", article->id, to_micros(article->seen_at),
                                                            article->url_key.value_or(""), article->headline))
                                   : 0;
  if (old) --growth_[old->source].articles;
  // A page or an edit changes nothing that stories go by.
  if (old && old->sighting != sighting) regrouping_.disturb(std::exchange(old, std::nullopt)->place);
  if (!article) return;
  if (!old) {
    const auto bucket = stories::Headline(article->headline).bucket();
    old = Stored{
        .place = {article->url_key.transform(quick_hash), bucket.empty() ? Maybe<string>() : bucket, article->seen_at}};
    regrouping_.disturb(old->place);
  }
  const int64_t id = free_id_at(db_, article->at);
  db_.execute("insert into articles values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", id, article->id,
              article->item, sameness, article->source, article->category, article->is_processed, article->at,
              article->collected_at, sighting, article->seen_at, old->place.link, old->place.bucket, old->follows,
              old->story_id);
  unsearched_[id] = search_tokens(*article);
  db_.execute("insert into unread values (?)", id);
  ++growth_[article->source].articles;
}

void Writer::finish(const Interrupt& interrupt) {
  derive();
  regrouping_.settle(interrupt);
  // FTS5 only marks a row as deleted, and the words of what had to go would stay until their segment was merged.
  if (std::exchange(has_deleted_, false)) db_.execute("insert into search (search) values ('optimize')");

  for (const auto& [source, growth] : std::exchange(growth_, {})) {
    db_.execute(
        "insert into sources values (?, ?, ?) on conflict (source) "
        "do update set items = items + excluded.items, articles = articles + excluded.articles",
        source, growth.items, growth.articles);
  }
}

}  // namespace headwater::index
