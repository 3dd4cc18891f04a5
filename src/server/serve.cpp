#include "server/serve.h"

#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "app/allocator.h"
#include "base/offline.h"
#include "live/live.h"
#include "server/guard.h"
#include "server/route.h"

namespace headwater::server {
namespace {

void prepare_process() {
  std::ignore = std::signal(SIGPIPE, SIG_IGN);
  app::limit_kept_memory();
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = std::min<rlim_t>(files.rlim_max, 65'536);
  setrlimit(RLIMIT_NOFILE, &files);
}

void watch_redis(const CurrentProject& current, bool& was_broken, const Log& log) {
  try {
    if (!current.get()->configuration().redis) return;
    const auto fault = current.borrow().open().live.redis_fault();
    if (std::exchange(was_broken, fault.has_value()) == fault.has_value()) return;
    fault ? log.error(*fault) : log.info("Redis is back");
  } catch (const Error& error) {
    log.error("cannot look at Redis", error);
  }
}

// What cannot be interrupted, such as a long merge or a silent database, is cut off as a crash would, and as safely.
void exit_within(std::chrono::seconds time) {
  std::ignore = std::signal(SIGALRM, [](int /*signal*/) { std::_Exit(0); });
  alarm(time.count());
}

}  // namespace

void serve(Configuration configuration, const ServeOptions& options, const Interrupt& interrupt) {
  const bool on_loopback = is_loopback(options.address.host);
  if (!on_loopback && configuration.token.empty()) {
    throw Error(ErrorKind::usage, "others could reach {}, and no token is set", options.address.url())
        .with_hint("set HEADWATER_TOKEN in the environment or in .env, or listen on 127.0.0.1");
  }
  prepare_process();
  Log log(options.logs_json);
  Listener listener(options.address);
  CurrentProject current(std::move(configuration), interrupt, log);
  for (const auto& name : options.schedule.only) std::ignore = current.get()->source(name);
  IndexKeeper index_keeper(current, log);
  Scheduler scheduler(current, options.schedule, interrupt, log);
  const Services services{current, scheduler, index_keeper};

  listener.start(
      [&](const WebRequest& request) { return refusal_of(request, current.get()->configuration().token, on_loopback); },
      [&](const WebRequest& request) { return dispatch(services, request); });
  log.info("listening on " + listener.address().url(), {{"url", listener.address().url()}});
  // Some thread must look for the signal, and for changed settings.
  bool redis_was_broken = false;
  for (std::int64_t ticks = 0; !interrupt.raised(); ++ticks) {
    if (ticks % 40 == 0) watch_redis(current, redis_was_broken, log);
    std::this_thread::sleep_for(250ms);
    if (ticks % 4 == 3) current.reload();
  }
  exit_within(8s);
  log.info("stopping");
  listener.stop();
}

}  // namespace headwater::server
