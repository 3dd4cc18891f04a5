#include "server/scheduler.h"

#include <algorithm>

#include "app/alerts.h"
#include "app/allocator.h"
#include "app/collecting.h"
#include "catalog/sources.h"
#include "pipeline/fold_pool.h"
#include "pipeline/standing.h"
#include "server/chores.h"

namespace headwater::server {
namespace {

using std::string;

constexpr Duration youth = 500ms;  // after which a run is taken to be waiting, and not working
constexpr int most_runs_of_a_source = 4;

class FirstRun final : public Observer {
 public:
  explicit FirstRun(Observer& log) : log_(log) {}

  std::future<string> id() { return id_.get_future(); }
  void began(const RunRecord& run) override {
    if (!std::exchange(has_begun_, true)) id_.set_value(run.id);
  }
  void notice(std::string_view text) override { log_.notice(text); }

 private:
  Observer& log_;
  std::promise<string> id_;
  bool has_begun_ = false;
};

}  // namespace

Scheduler::Scheduler(CurrentProject& current, Options options, const Interrupt& interrupt, Log& log)
    : current_(current), options_(std::move(options)), interrupt_(&interrupt), log_(log) {
  follow_settings();
  thread_ = std::jthread([this] { loop(); });
}

Scheduler::~Scheduler() {
  {
    const std::scoped_lock lock(mutex_);
    interrupt_.raise();
  }
  changed_.notify_all();
  thread_.join();
  errands_.clear();
}

void Scheduler::loop() {
  std::unique_lock lock(mutex_);
  Clock::time_point released_at;
  while (!interrupt_.raised()) {
    Duration pause = 1s;
    try {
      const bool any_ended = std::erase_if(errands_, [](const Errand& errand) { return errand.is_done; }) > 0;
      follow_settings();
      pause = std::clamp<Duration>(start_what_is_due() - wall_clock(), 20ms, pause);
      if (any_ended && (errands_.empty() || Clock::now() - released_at > 1s)) {
        app::release_free_memory();
        released_at = Clock::now();
      }
    } catch (const std::exception& exception) {
      log_.error("cannot schedule", exception);
    }
    changed_.wait_for(lock, pause);
  }
}

void Scheduler::follow_settings() {
  const auto latest = current_.get();
  if (latest == followed_) return;
  Project project(*latest, interrupt_, log_);
  // Each run holds up to three of PostgreSQL's connections, of which it has 100 by default.
  most_running_ = project.open().catalog().kind() == "sqlite" ? 200 : 20;
  for (const Source& source : latest->configuration().sources) {
    const Source* old = followed_ ? followed_->find_source(source.name) : nullptr;
    Slot& slot = slots_[source.name];
    slot.is_scheduled = options_.is_on && (options_.only.empty() || options_.only.contains(source.name));
    if (old == nullptr || old->every != source.every) {
      if (old == nullptr || slot.began == Instant()) slot.began = last_began(project.open(), source);
      slot.asked = asked_pause(project.open(), source);
      slot.due = slot.began + slot.pace(source);
    }
    if (old == nullptr) continue;
    if (keys_differ(*old, source)) {
      app::resume_source(project, source.name);
      slot.has_new_key = slot.running > 0;  // which may yet earn a pause with the old one
      slot.due = {};
    }
    const bool asks_for_more =
        old->settings != source.settings || old->start != source.start || old->enabled != source.enabled;
    if (asks_for_more) slot.due = {};
    if (old->retention != source.retention) slot.pruned_on = {};
  }
  std::erase_if(slots_, [&](const auto& slot) {
    return slot.second.running + slot.second.suspensions == 0 && latest->find_source(slot.first) == nullptr;
  });
  followed_ = latest;
}

bool Scheduler::has_room() const {
  const auto is_young = [now = Clock::now()](const Errand& errand) {
    return !errand.is_done && now - errand.began < youth;
  };
  const std::size_t young = std::ranges::count_if(errands_, is_young);
  // Merging is what takes memory. One run may begin however much is being merged, so no backfill starves the polls.
  return errands_.size() < most_running_ && (young == 0 || young + 2 * batches_being_folded() < 3 * worker_count());
}

Instant Scheduler::start_what_is_due() {
  const Instant now = wall_clock();
  Instant soonest = never;
  std::vector<std::pair<Instant, const Source*>> due;
  for (const Source& source : followed_->configuration().sources) {
    Slot& slot = slots_.at(source.name);
    if (!slot.is_scheduled || slot.suspensions > 0) continue;
    slot.due = std::min(slot.due, now + slot.pace(source));  // the clock may have stepped back
    if (slot.running > 0) {
      // A run that hangs never gets to say that its source has gone stale.
      if (!followed_->configuration().on_failure.is_set() || slot.running > 1 || now < slot.checked + 3 * source.every)
        continue;
      slot.checked = now;
      start(source.name, [](Project& project, const Source& hung) {
        const auto status =
            project.open().catalog().read([&](Connection& db) { return catalog::source_status(db, hung.name); });
        if (status.last_success_at) app::alert_on_change(project, hung);
      });
    } else if ((source.enabled && slot.due <= now) || (source.retention.is_set() && slot.pruned_on != utc_date(now))) {
      due.emplace_back(slot.began, &source);
    } else if (source.enabled) {
      soonest = std::min(soonest, slot.due);
    }
  }
  std::ranges::sort(due);  // whoever has waited longest goes first
  for (const Source* source : due | std::views::values) {
    if (!has_room()) return now + 100ms;
    start_tick(*source, slots_.at(source->name));
  }
  return soonest;
}

void Scheduler::start_tick(const Source& source, Slot& slot) {
  const Instant now = wall_clock();
  const bool collects = source.enabled && slot.due <= now;
  const bool has_new_key = collects && std::exchange(slot.has_new_key, false);
  const Date pruned_on = std::exchange(slot.pruned_on, utc_date(now));
  const RunOptions options{.tells_default_start = slot.began == Instant()};
  slot.checked = now;
  if (collects) {
    slot.began = now;
    slot.due = now + slot.pace(source);
  }
  start(source.name, [=, this, &slot](Project& project, const Source& its_source) {
    if (has_new_key) app::resume_source(project, its_source.name);
    const Instant wanted = collects ? collect_source(project, its_source, options, log_) : never;
    const Duration asked = asked_pause(project.open(), its_source);
    {
      const std::scoped_lock lock(mutex_);
      // Unless something has made it due sooner meanwhile, what this poll has learnt sets the next.
      const bool is_as_planned = slot.due == slot.began + slot.pace(its_source);
      slot.asked = asked;
      slot.due = std::min(is_as_planned ? slot.began + slot.pace(its_source) : slot.due, wanted);
    }
    if (!project.interrupt().raised()) apply_retention(project, its_source, pruned_on, log_);
  });
}

void Scheduler::start(const string& source, Chore chore, std::shared_ptr<Observer> observer) {
  // It is listed only once its thread exists, which cannot end while we hold the mutex.
  decltype(errands_) begun;
  Errand& errand = begun.emplace_back(source, &interrupt_);
  errand.thread = std::jthread(
      [this, &errand, settings = followed_, chore = std::move(chore), observer = std::move(observer)]() mutable {
        try {
          Project project(*settings, errand.interrupt, observer ? *observer : log_);
          chore(project, project.source(errand.source));
        } catch (const std::exception& exception) {
          log_.error(errand.source, exception);
        }
        observer.reset();
        const std::scoped_lock lock(mutex_);
        errand.is_done = true;
        --slots_[errand.source].running;
        changed_.notify_all();
      });
  errands_.splice(errands_.end(), begun);
  ++slots_[source].running;
}

string Scheduler::collect(const string& source, const RunOptions& options) {
  auto observer = std::make_shared<FirstRun>(log_);
  auto id = observer->id();
  {
    const std::scoped_lock lock(mutex_);
    interrupt_.check();
    follow_settings();
    Slot& slot = slots_[source];
    if (slot.running >= most_runs_of_a_source || slot.suspensions > 0 || errands_.size() >= most_running_)
      throw Error(ErrorKind::conflict, "{} is busy", source).with_hint("ask again when its runs have ended");
    slot.checked = wall_clock();
    start(
        source,
        [=, this](Project& project, const Source& its_source) { collect_source(project, its_source, options, log_); },
        std::move(observer));
  }
  try {
    return id.get();
  } catch (const std::future_error&) {
    throw Error(ErrorKind::transient, "no run of {} could begin", source).with_hint("the server's log says why");
  }
}

void Scheduler::follow_now() {
  const std::scoped_lock lock(mutex_);
  follow_settings();
  changed_.notify_all();
}

void Scheduler::make_due(const string& source) {
  const std::scoped_lock lock(mutex_);
  slots_[source].due = {};
  changed_.notify_all();
}

std::shared_ptr<void> Scheduler::suspend(const string& source) {
  std::unique_lock lock(mutex_);
  Slot& slot = slots_[source];
  ++slot.suspensions;
  if (slot.running > 0) slot.due = {};
  for (Errand& errand : errands_) {
    if (errand.source == source) errand.interrupt.raise();
  }
  changed_.wait(lock, [&] { return slot.running == 0; });
  return {nullptr, [this, &slot](void* /*unused*/) {
            const std::scoped_lock relock(mutex_);
            --slot.suspensions;
          }};
}

Scheduler::Activity Scheduler::activity_of(const string& source) {
  const std::scoped_lock lock(mutex_);
  const auto slot = slots_.find(source);
  if (slot == slots_.end()) return {};
  return {slot->second.running > 0,
          slot->second.is_scheduled ? std::optional(std::max(slot->second.due, wall_clock())) : std::nullopt};
}

}  // namespace headwater::server
