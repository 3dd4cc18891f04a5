#include "cli/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include "base/environment.h"
#include "base/strings.h"
#include "formats/text.h"

namespace headwater {
namespace {

std::string variable(const char* name) { return environment_variable(name).value_or(""); }

Terminal terminal_of(int descriptor) {
  Terminal terminal{.width = parse_number<std::size_t>(variable("COLUMNS")).value_or(0)};
  if (isatty(descriptor) == 0) return terminal;
  winsize size{};
  if (ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0) terminal.width = size.ws_col;
  terminal.is_interactive = true;
  terminal.has_colour = variable("NO_COLOR").empty() && variable("TERM") != "dumb";
  return terminal;
}

void write_error_stream(const std::string& text) { std::ignore = std::fputs(text.c_str(), stderr); }

}  // namespace

Terminal terminal_of_output() { return terminal_of(STDOUT_FILENO); }

std::string Terminal::paint(std::string_view code, std::string_view text) const {
  return has_colour ? fmt::format("\033[{}m{}\033[0m", code, text) : std::string(text);
}

std::string Terminal::paint_state(std::string_view state, std::string_view text) const {
  const auto among = [&](std::string_view states) { return std::ranges::contains(split(states, ' '), state); };
  if (among("ok collected completed passed repaired healed released")) return paint("32", text);
  if (among("failed failed_terminal failing quarantined damaged paused open")) return paint("31", text);
  if (among("failed_retriable warning stale never_attempted never_run not_yet_published")) return paint("33", text);
  return paint("2", text);
}

void tell(std::string_view message) {
  for (const auto line : split(message, '\n')) write_error_stream(printable(line) + "\n");
}

ConsoleObserver::ConsoleObserver() : terminal_(terminal_of(STDERR_FILENO)) {}

void ConsoleObserver::progress(const Progress& so_far) {
  const auto now = Clock::now();
  if (job_ != so_far.job) std::tie(job_, started_, drawn_) = std::tuple(so_far.job, now - 100ms, now - 100ms);
  if (!terminal_.is_interactive || so_far.tasks == 0 || now - drawn_ < 100ms) return;
  drawn_ = now;

  constexpr std::int64_t cells = 20;
  std::string bar;
  for (std::int64_t cell = 0; cell < cells; ++cell) bar += cell < so_far.tasks_done * cells / so_far.tasks ? "█" : "░";
  const auto elapsed = std::chrono::duration_cast<Duration>(now - started_);
  const double seconds = std::chrono::duration<double>(elapsed).count();
  const auto left = so_far.tasks_done == 0 ? "?"
                                           : format_duration(std::chrono::ceil<std::chrono::seconds>(
                                                 elapsed * (so_far.tasks - so_far.tasks_done) / so_far.tasks_done));
  const auto line =
      fmt::format("{} {}/{}  {:.1f}/s  {}  {} left  {}", bar, so_far.tasks_done, so_far.tasks,
                  static_cast<double>(so_far.tasks_done) / seconds, format_size(so_far.bytes), left, job_);
  write_error_stream(fmt::format("\r{}\033[K", fit_width(line, terminal_.width == 0 ? 79 : terminal_.width - 1)));
  showing_ = true;
}

void ConsoleObserver::notice(std::string_view text) {
  clear();
  tell(text);
}

void ConsoleObserver::clear() {
  if (std::exchange(showing_, false)) write_error_stream("\r\033[K");
}

}  // namespace headwater
