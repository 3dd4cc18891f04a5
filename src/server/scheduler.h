#pragma once

#include <algorithm>
#include <condition_variable>
#include <future>
#include <list>
#include <map>
#include <set>
#include <thread>

#include "pipeline/run_job.h"
#include "server/current_project.h"

namespace headwater::server {

// Runs each source when it is due, on a thread of its own. Only a few may begin in any second, which bounds memory
// when a thousand are due at once; one that lasts longer than that is in nobody's way. Safe to share.
class Scheduler {
 public:
  struct Options {
    bool is_on = true;             // else it runs only what it is asked to
    std::set<std::string> only{};  // all sources if empty
  };
  struct Activity {
    bool is_running = false;
    std::optional<Instant> next_run_at{};
  };

  Scheduler(CurrentProject& current, Options options, const Interrupt& interrupt, Log& log);
  // Interrupts what is running, and waits for it to commit what it has.
  ~Scheduler();

  // Runs a source now, whatever its schedule. Returns the first run's id once that has begun.
  std::string collect(const std::string& source, const RunOptions& options);
  void make_due(const std::string& source);
  // Takes up changed settings now, and not within a second.
  void follow_now();
  // Ends the source's runs, and begins none while the result lives.
  std::shared_ptr<void> suspend(const std::string& source);
  Activity activity_of(const std::string& source);

 private:
  using Clock = std::chrono::steady_clock;
  struct Slot {
    Instant began{}, due{}, checked{};
    Duration asked{};  // the pause that its publisher asks for
    Date pruned_on{};
    int running = 0, suspensions = 0;
    bool is_scheduled = false, has_new_key = false;

    [[nodiscard]] Duration pace(const Source& source) const { return std::max(source.every, asked); }
  };
  struct Errand {
    Errand(std::string its_source, const Interrupt* parent) : source(std::move(its_source)), interrupt(parent) {}
    std::string source;
    Interrupt interrupt;
    Clock::time_point began = Clock::now();
    bool is_done = false;
    std::jthread thread{};
  };
  using Chore = std::function<void(Project&, const Source&)>;

  void loop();
  void follow_settings();
  // Returns when it next has anything to start.
  Instant start_what_is_due();
  void start_tick(const Source& source, Slot& slot);
  void start(const std::string& source, Chore chore, std::shared_ptr<Observer> observer = {});
  [[nodiscard]] bool has_room() const;

  CurrentProject& current_;
  Options options_;
  Interrupt interrupt_;
  Log& log_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::shared_ptr<const Project> followed_;
  std::size_t most_running_ = 0;
  std::map<std::string, Slot> slots_;
  std::list<Errand> errands_;
  std::jthread thread_;
};

}  // namespace headwater::server
