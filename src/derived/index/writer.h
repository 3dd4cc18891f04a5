#pragma once

#include <map>
#include <set>
#include <string>

#include "base/json.h"
#include "derived/index/regrouping.h"
#include "schema/rows.h"

namespace headwater::index {

// What an item's link and title come to. Items of one name are one article.
std::int64_t name_of_item(const Rows& items, std::size_t row);

// An item's first version.
struct Birth {
  Instant time;
  std::int64_t name;
};

// Changes the index, within one transaction. What `articles` is in SQL, it keeps true one article at a time.
class Writer {
 public:
  explicit Writer(Connection& db) : db_(db), regrouping_(db) {}

  // Rows are current ones, of news_items and article_pages. One that the index has already costs only a look.
  // With `keep_earlier`, an item that the index saw before `birth` keeps that of then.
  void put_item(const Rows& items, std::size_t row, Birth birth, bool keep_earlier);
  void put_page(const Rows& pages, std::size_t row);
  void put_edit(const std::string& article_id, const Json& changes);
  // Each removes all of a source's but those that are named.
  void keep_items(const std::string& source, const std::set<std::string>& item_ids);
  void keep_pages(const std::string& source, const std::set<std::string>& url_keys);

  // Derives the articles that the changes so far affect. It may be called often, to bound memory.
  void derive();
  // The same, and then their stories.
  void finish(const Interrupt& interrupt);

 private:
  struct Counts {
    std::int64_t items = 0, articles = 0;
  };

  void remove_item(std::int64_t id, std::int64_t sameness);
  void follow_heirs();
  void touch_page(const std::string& source, const std::string& url_key);
  void derive(std::int64_t sameness);

  Connection& db_;
  Regrouping regrouping_;
  std::vector<std::int64_t> touched_;               // by sameness
  std::set<std::int64_t> unsettled_;                // those of them whose items may have gained or lost an heir
  std::map<std::int64_t, std::string> unsearched_;  // tokens, by article
  std::map<std::string, Counts> growth_;
  std::size_t derived_ = 0;
  bool has_deleted_ = false;
};

}  // namespace headwater::index
