#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <tuple>
#include <vector>

#include "derived/index/listing.h"
#include "pipeline/workspace.h"

namespace headwater {

class Directory;

// The current articles with their stories, mentions and words, in a SQLite file on this machine. It is only a cache:
// it can be deleted whenever no command runs, and is made again from the tables. Safe to share.
class ArticleIndex {
 public:
  // An article of a story, as a timeline shows it.
  struct Member {
    std::string story_id, article_id, source;
    Instant seen_at;
    std::optional<std::string> title, url;
  };
  struct Mention {
    std::string article_id, company_id, field, written, rule;
  };

  explicit ArticleIndex(const Storage& files) : files_(files) {}

  [[nodiscard]] bool exists() const;
  bool is_behind(const Workspace& workspace);
  // Returns whether it was behind.
  bool refresh(const Workspace& workspace);
  // Finds companies in the articles that are new, or in all if the directory's names have changed.
  void refresh_mentions(const Directory& directory, const Interrupt& interrupt);
  // Records a user's changes to an article in raw, durably, and here.
  void edit(const Workspace& workspace, const std::string& article_id, Json changes);

  // These answer from what it holds, which `refresh` must have filled once.
  Report list(const ArticleFilter& filter);
  std::int64_t size();
  std::map<std::string, std::int64_t> counts_by_source();
  // Each article that is not the first of its story, and that story.
  std::vector<std::tuple<std::string, std::string>> copies();
  std::vector<Mention> mentions();
  std::vector<Member> stories_that_mention(const std::string& company_id);
  std::vector<Member> story_with(const std::string& article_id);

 private:
  [[nodiscard]] Path path() const { return files_.scratch() / "articles.index"; }
  Database& database();
  void change(const Interrupt& interrupt, const std::function<void(Connection&)>& work);

  const Storage& files_;
  std::once_flag opened_;
  std::unique_ptr<Database> database_;
};

}  // namespace headwater
