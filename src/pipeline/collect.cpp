#include "pipeline/collect.h"

#include <future>

#include "live/live.h"
#include "pipeline/fold_pool.h"
#include "pipeline/settle.h"
#include "pipeline/standing.h"
#include "pipeline/task_session.h"

namespace headwater {
namespace {

constexpr Duration journal_life = 36h;        // enough to outlast a daily quota
constexpr Duration claim_patience = 30s;      // with another process that has claimed a task and makes no progress
constexpr std::int64_t most_unanswered = 32;  // requests in a row, before we take the host to be down

constexpr std::int64_t most_threads = 48;  // which use up 10,000 requests a minute if each takes a quarter of a second

constexpr std::int64_t most_in_memory = 128 * megabyte;  // of the pages that all threads' walks have had so far

// Enough to use the whole rate when each reply takes two seconds.
std::int64_t fetch_threads(const std::vector<Rate>& rates, std::int64_t tasks) {
  std::optional<std::int64_t> needed;
  for (const auto& rate : rates) {
    if (rate.window <= 1min)
      needed = std::min(needed.value_or(most_threads), std::max<std::int64_t>(2, rate.count * 2s / rate.window));
  }
  return std::min(needed.value_or(4), tasks);
}

// Whether a task can wait for tomorrow's quota: none of its units is recent, or may still change.
bool is_backfill(const Task& task, Instant now) {
  return std::ranges::none_of(task.units, [&](const Unit& unit) {
    return unit.final_at > now || (unit.days && unit.days->last + one_day >= utc_date(now));
  });
}

class Collector {
 public:
  // `why_postponed` opens the error, if the budget of `endpoint` ends the run.
  Collector(Run& run, const std::vector<Task>& tasks, const CollectOptions& options, const Endpoint& endpoint,
            std::string_view why_postponed = {})
      : run_(run),
        workspace_(run.workspace()),
        work_(run.work()),
        options_(options),
        why_postponed_(why_postponed),
        total_(std::ssize(tasks)),
        thread_count_(fetch_threads(work_.source.endpoint.rates, total_)),
        raw_(workspace_.store, work_.source.name),
        fetcher_({workspace_.store, workspace_.live.budgets(), endpoint, run.record(), raw_, run.stop(), options.wait}),
        pool_(run, [this] { raw_.flush(); }) {
    for (const auto& task : tasks) waiting_.push_back(&task);
    if (options.refetch) return;
    journals_ = workspace_.catalog().read(
        [&](Connection& db) { return catalog::open_tasks(db, work_.id, wall_clock() - journal_life); });
  }

  void collect() {
    std::vector<std::future<void>> threads;
    for (auto count = thread_count_; count > 0; --count) {
      threads.push_back(std::async(std::launch::async, [this] { run_.attempt([this] { fetch_tasks(); }); }));
    }
    for (int ticks = 0; const auto& thread : threads) {
      while (thread.wait_for(100ms) != std::future_status::ready) {
        // Pages of a slow walk become durable too, though they are in no batch yet.
        if (++ticks % 5 == 0) run_.attempt([this] { raw_.flush(); });
        if (ticks % 50 == 0) run_.publish_counts();
        show_progress();
      }
    }
    show_progress();
    if (postponed_) run_.fail(*postponed_);
    run_.attempt([this] { raw_.flush(); });
    run_.enter(RunStatus::raw_saved);
    pool_.finish();
    workspace_.catalog().write_relaxed(
        [&](Connection& db) { catalog::add_to_run(db, run_.record().id, fetcher_.requests(), {}, 0); });
  }

 private:
  void show_progress() { workspace_.observer.progress({work_.id.job, done_, total_, fetcher_.requests(), bytes_}); }

  void fetch_tasks() {
    HttpClient http = fetcher_.make_client();
    Duration waited = 0s;
    while (const auto next = next_task()) {
      const auto [task, seen_before] = *next;
      run_.stop().check();
      if (const auto full = workspace_.disk_pause()) throw Error(*full);
      auto claim = try_claim(*task);
      if (!claim && waited < claim_patience) {
        put_back(task);
        if (!seen_before) continue;
        run_.stop().sleep(20ms);
        waited += 20ms;
        continue;
      }
      if (claim) waited = 0s;
      if (options_.refetch || is_still_owed(*task)) fetch_task(http, *task, std::move(claim));
      ++done_;
    }
  }

  std::optional<std::pair<const Task*, bool>> next_task() {
    const std::scoped_lock lock(mutex_);
    if (waiting_.empty()) return {};
    const Task* task = waiting_.front();
    waiting_.pop_front();
    return std::pair(task, taken_++ >= total_);
  }

  void put_back(const Task* task) {
    const std::scoped_lock lock(mutex_);
    waiting_.push_back(task);
  }

  // No task is begun after this, but requests in flight are paid for, and are let finish.
  void postpone(const Error& why) {
    const std::scoped_lock lock(mutex_);
    postponed_ = why;
    waiting_.clear();
  }

  // A claim only saves requests. Were two processes to fetch the same task, both captures would be folded in order.
  std::shared_ptr<void> try_claim(const Task& task) {
    auto name = fmt::format("task {} {} {}", work_.id.source, work_.id.job, digest_of(task));
    if (!run_.locks().try_acquire(name, Locks::Mode::exclusive)) return nullptr;
    return {this,
            [this, name = std::move(name)](void* /*unused*/) { run_.attempt([&] { run_.locks().release(name); }); }};
  }

  // Another process may have done it since we planned.
  bool is_still_owed(const Task& task) const {
    if (work_.info.keys_are_links && !workspace_.live.seen_links().may_hold(task.units.front().key)) return true;
    const Instant now = wall_clock();
    const auto standings =
        workspace_.catalog().read([&](Connection& db) { return assess(db, work_.id, task.units, now, {}); });
    return std::ranges::any_of(standings, [&](const Standing& standing) {
      return standing.is_owed(now, false) && standing.settled_at < run_.record().started_at;
    });
  }

  void fetch_task(HttpClient& http, const Task& task, std::shared_ptr<void> claim) {
    const auto journal = journals_.find(digest_of(task));
    std::shared_ptr<Sealed> sealed;
    try {
      sealed = TaskSession(run_, fetcher_, http, task,
                           journal == journals_.end() ? std::vector<FetchRecord>() : journal->second,
                           most_in_memory / std::max(thread_count_, 4L))
                   .fetch();
    } catch (const Error& error) {
      if (error.kind() == ErrorKind::postponed)
        return postpone(why_postponed_.empty() ? error : error.within(why_postponed_));
      const bool of_this_task = error.kind() == ErrorKind::transient || error.kind() == ErrorKind::terminal ||
                                error.kind() == ErrorKind::damaged;
      if (!of_this_task) throw;
      raw_.flush();
      workspace_.catalog().write_relaxed([&](Connection& db) { record_failure(db, work_.id, task, error); });
      if (fetcher_.unanswered() < most_unanswered) return;
      throw Error(ErrorKind::transient, "the provider does not answer: {}", error.what())
          .with_hint("check the network and `base_url`, then run again");
    }
    raw_.append(sealed->seal);
    if (work_.info.keys_are_links) workspace_.live.seen_links().add(task.units.front().key);
    sealed->claim = std::move(claim);
    bytes_ += sealed->bytes;
    pool_.push(sealed);
  }

  Run& run_;
  const Workspace& workspace_;
  const Work& work_;
  CollectOptions options_;
  std::string_view why_postponed_;
  std::int64_t total_, thread_count_;
  std::atomic<std::int64_t> done_ = 0, bytes_ = 0;
  std::map<std::string, std::vector<FetchRecord>> journals_;
  std::mutex mutex_;
  std::deque<const Task*> waiting_;
  std::int64_t taken_ = 0;
  std::optional<Error> postponed_;
  RawWriter raw_;
  Fetcher fetcher_;
  FoldPool pool_;
};

}  // namespace

void collect(Run& run, const std::vector<Task>& tasks, const CollectOptions& options) {
  Endpoint endpoint = run.work().source.endpoint;
  const bool has_quota = std::ranges::any_of(endpoint.rates, [](const Rate& rate) { return !rate.resets_in.empty(); });
  if (!has_quota) return Collector(run, tasks, options, endpoint).collect();

  std::vector<Task> polls, backfill;
  const Instant now = wall_clock();
  for (const auto& task : tasks) (is_backfill(task, now) ? backfill : polls).push_back(task);
  if (!polls.empty()) Collector(run, polls, options, endpoint).collect();
  if (backfill.empty() || run.has_failed()) return;
  endpoint.rates = leaving_room_for_polls(endpoint.rates, now);
  Collector(run, backfill, options, endpoint, "the backfill leaves the rest of the day's quota to polls").collect();
}

}  // namespace headwater
