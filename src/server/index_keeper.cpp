#include "server/index_keeper.h"

#include <algorithm>
#include <ranges>

#include "app/allocator.h"
#include "app/news_sources.h"
#include "derived/index/article_index.h"

namespace headwater::server {
namespace {

bool may_lag(Project& project) {
  constexpr std::int64_t large = 100'000;
  return !project.open().catalog().read(catalog::unfinished_runs).empty() && project.article_index().size() >= large;
}

// This follows the end of a run, so the scheduler's release of memory comes too early for the index's page cache.
void catch_up(Project& project) {
  if (project.article_index().refresh(project.open())) app::release_free_memory();
}

}  // namespace

IndexKeeper::IndexKeeper(CurrentProject& current, const Log& log)
    : current_(current), log_(log), thread_([this](const std::stop_token& stop) { loop(stop); }) {}

void IndexKeeper::loop(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (!stop.stop_requested()) {
    const bool is_wanted = std::exchange(is_wanted_, false);
    ++rounds_begun_;
    lock.unlock();
    std::optional<Error> failure;
    try {
      Project project = current_.borrow();
      const auto is_news = [](const Source& source) { return app::news_options(source) != nullptr; };
      if (is_wanted || std::ranges::any_of(project.configuration().sources, is_news)) catch_up(project);
    } catch (const std::exception& exception) {
      failure = as_error(exception, ErrorKind::terminal);
    }
    lock.lock();
    if (failure && !failure_ && failure->kind() != ErrorKind::interrupted)
      log_.error("cannot index articles", *failure);
    failure_ = failure;
    rounds_done_ = rounds_begun_;
    changed_.notify_all();
    changed_.wait_for(lock, stop, failure ? 30s : 1s, [this] { return is_wanted_; });
  }
}

void IndexKeeper::await(Project& project) {
  if (!project.article_index().is_behind(project.open()) || may_lag(project)) return;
  std::unique_lock lock(mutex_);
  const auto round = rounds_begun_ + 1;
  is_wanted_ = true;
  changed_.notify_all();
  if (!changed_.wait_for(lock, 20s, [&] { return rounds_done_ >= round; }))
    throw Error(ErrorKind::transient, "the index of articles is being made").with_hint("ask again in a minute");
  if (failure_) throw Error(*failure_);
}

}  // namespace headwater::server
