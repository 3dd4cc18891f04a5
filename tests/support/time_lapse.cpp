// The program, on a clock that jumps.
//
//   headwater-time-lapse TIME ARGUMENT...   runs a command as if it were that Unix time
//   headwater-time-lapse                    for each Unix time on standard input, does for every source what
//                                           `serve` does when it is due, and answers with the CPU seconds taken
#include <dlfcn.h>
#include <pthread.h>

#include <atomic>
#include <ctime>
#include <iostream>
#include <map>
#include <string>

#include "app/registry.h"
#include "cli/program.h"
#include "server/chores.h"

namespace headwater {
namespace {

std::atomic<std::time_t> shift = 0;  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables): the clock's state

void travel_to(std::time_t moment) { shift += moment - std::chrono::system_clock::to_time_t(wall_clock()); }

void tick_on_request(const std::vector<Provider>& providers) {
  const Interrupt interrupt;
  server::Log log(false);
  Project opened(load_configuration(SettingsFolder::find(std::filesystem::current_path()), providers), interrupt, log);
  std::map<std::string, Date> pruned_on;
  for (std::time_t moment = 0; std::cin >> moment;) {
    travel_to(moment);
    opened.open_to_write();
    const std::clock_t began = std::clock();
    for (const Source& source : opened.configuration().sources) {
      Project project(opened, interrupt, log);
      server::collect_source(project, source, {}, log);
      server::apply_retention(project, source, std::exchange(pruned_on[source.name], utc_date(wall_clock())), log);
    }
    std::cout << static_cast<double>(std::clock() - began) / CLOCKS_PER_SEC << '\n' << std::flush;
  }
}

}  // namespace
}  // namespace headwater

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's names are reserved
extern "C" int clock_gettime(clockid_t clock, timespec* time) noexcept {
  static auto* const next = reinterpret_cast<decltype(&clock_gettime)>(dlsym(RTLD_NEXT, "clock_gettime"));
  const int result = next(clock, time);
  if (clock == CLOCK_REALTIME) time->tv_sec += headwater::shift;
  return result;
}

// The kernel knows only the real time. A deadline that it took for past would make the wait spin.
extern "C" int pthread_cond_timedwait(pthread_cond_t* condition, pthread_mutex_t* mutex, const timespec* deadline) {
  // TSan must see the wait let go of the mutex, or it takes all that the mutex guards for a race.
  static void* const watched = dlsym(RTLD_DEFAULT, "__interceptor_pthread_cond_timedwait");
  static auto* const next = reinterpret_cast<decltype(&pthread_cond_timedwait)>(
      watched != nullptr ? watched : dlvsym(RTLD_NEXT, "pthread_cond_timedwait", "GLIBC_2.3.2"));
  const timespec real{deadline->tv_sec - headwater::shift, deadline->tv_nsec};
  return next(condition, mutex, &real);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

int main(int count, char** arguments) try {
  const auto providers = headwater::built_in_providers();
  const auto words = std::span(arguments, count).subspan(1);
  if (words.empty()) {
    headwater::tick_on_request(providers);
    return 0;
  }
  headwater::travel_to(std::stol(words.front()));
  return headwater::run_program(words, providers);
} catch (const std::exception& exception) {
  std::cerr << exception.what() << '\n';
  return 1;
}
