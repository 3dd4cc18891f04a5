#include "derived/index/listing.h"

#include <fmt/ranges.h>

#include "derived/index/layout.h"
#include "derived/index/search_terms.h"

namespace headwater::index {
namespace {

using std::string, std::int64_t;

constexpr auto newest_first = "order by a.at desc, a.collected_at desc, a.article_id desc";

constexpr auto whole_article = R"(
    select a.source, article_id, url, coalesce(edit.title, item.title, page.title), summary,
           iif(page.is_partial and length(item.content) > length(page.content), item.content,
               coalesce(page.content, item.content)),
           coalesce(item.author, page.author), a.category,
           coalesce(item.published_at, page.published_at), collected_at, available_at, a.is_processed,
           coalesce(story_id, article_id),
           1 + (select count(*) from articles copy where copy.story_id = coalesce(a.story_id, a.article_id))
    from articles a cross join items item on item.id = a.item left join edits edit using (article_id)
    left join pages page on page.source = item.source and page.url_key = item.url_key where a.id = ?)";

// Chooses the ids of one page. No step may take a time that grows with the number of articles that are not on it.
class Selection {
 public:
  explicit Selection(const ArticleFilter& filter) : limit_(filter.limit) {
    if (filter.article_id) where("a.article_id = ?", *filter.article_id);
    if (filter.story_id)
      where("a.id in (select id from articles where story_id = ? or (article_id = ? and story_id is null))",
            *filter.story_id, *filter.story_id);
    choose_driver(filter);
    // A unary plus keeps SQLite from an index that would be the worse choice.
    const auto* plain = filter.article_id || filter.story_id ? "+" : "";
    if (filter.source) where(fmt::format("{}a.source = ?", plain), *filter.source);
    if (filter.category) where(fmt::format("{}a.category = ?", plain), *filter.category);
    if (filter.is_processed) where(fmt::format("{}a.is_processed = ?", plain), *filter.is_processed);
    if (filter.since) where("a.at >= ?", *filter.since);
    if (filter.until) where("a.at <= ?", *filter.until);
    if (const auto& after = filter.after)
      where("(a.at, a.collected_at, a.article_id) < (?, ?, ?)", after->at, after->collected_at, after->article_id);
    lowest_ = first_id_at(filter.since.value_or(all_days.first));
    highest_ = first_id_at(std::min(filter.until.value_or(never), filter.after ? filter.after->at : never) + 1s) - 1;
  }

  std::vector<int64_t> ids(Connection& db) {
    if (key_.empty()) return run(db, newest_first, limit_);
    // The driver gives ids from high to low. Only within a second is that not the order wanted.
    where(key_ + " between ? and ?", lowest_, highest_);
    const auto roughly = run(db, fmt::format("order by {} desc", key_), limit_);
    if (roughly.empty()) return {};
    values_[values_.size() - 2] = roughly.back() & ~(ids_a_second - 1);
    return run(db, newest_first, limit_);
  }

 private:
  void choose_driver(const ArticleFilter& filter) {
    std::vector<string> facets;
    if (filter.source) facets.push_back(facet_token("source", *filter.source));
    if (filter.category) facets.push_back(facet_token("category", *filter.category));
    if (filter.is_processed) facets.push_back(facet_token("processed", fmt::to_string(*filter.is_processed)));
    // Two common values may seldom go together, which no one index can tell.
    if (filter.search || (facets.size() > 1 && !filter.company_id && !filter.story_id && !filter.article_id)) {
      const auto words = query_for(filter.search.value_or(""));
      if (filter.search && words.empty()) return where("0");
      const auto query = fmt::format("{} {}", words, fmt::join(facets, " "));
      from_ = "search cross join articles a on a.id = search.rowid";
      key_ = "search.rowid";
      where("search match ?", query);
      if (filter.company_id)
        where("exists (select 1 from mentions where company_id = ? and article = a.id)", *filter.company_id);
    } else if (filter.company_id) {
      from_ = "mentions cross join articles a on a.id = mentions.article";
      key_ = "mentions.article";
      where("company_id = ?", *filter.company_id);
    }
  }

  template <class... Values>
  void where(string condition, const Values&... values) {
    conditions_.push_back(std::move(condition));
    (values_.push_back(to_sql(values)), ...);
  }

  std::vector<int64_t> run(Connection& db, std::string_view order, int64_t limit) const {
    auto values = values_;
    values.emplace_back(limit);
    std::vector<int64_t> found;
    const auto sql =
        fmt::format("select a.id from {} where {} {} limit ?", from_, fmt::join(conditions_, " and "), order);
    for (const auto& record : db.run(sql, values).records) found.push_back(std::get<int64_t>(record.front()));
    return found;
  }

  string from_ = "articles a", key_;
  std::vector<string> conditions_{"1"};
  std::vector<SqlValue> values_;
  int64_t limit_, lowest_ = 0, highest_ = 0;
};

}  // namespace

Report list(Connection& db, const ArticleFilter& filter) {
  using enum Report::Look;
  using Field = std::optional<string>;
  Report report{{{"source"},
                 {"article_id"},
                 {"url", hidden},
                 {"title"},
                 {"summary", hidden},
                 {"content", hidden},
                 {"author", hidden},
                 {"category", hidden},
                 {"published_at", time},
                 {"collected_at", hidden},
                 {"available_at", hidden},
                 {"is_processed", hidden},
                 {"story_id", hidden},
                 {"story_size", count}}};
  for (const int64_t id : Selection(filter).ids(db)) {
    for (const auto& article :
         db.select<string, string, Field, Field, Field, Field, Field, Field, std::optional<Instant>, Instant, Instant,
                   bool, string, int64_t>(whole_article, id))
      std::apply([&](const auto&... values) { report.add(values...); }, article);
  }
  return report;
}

}  // namespace headwater::index
