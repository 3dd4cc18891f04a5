#include "cli/program.h"

#include <csignal>

#include "app/allocator.h"
#include "cli/arguments.h"
#include "server/web_sql.h"

namespace headwater {
namespace {

Interrupt interrupt;  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables): a signal handler can reach no other

// The first signal lets the commit in hand finish. A second one kills, which is safe too.
void stop_on_signals() {
  struct sigaction action{};
  action.sa_handler = [](int /*signal*/) { interrupt.raise(); };
  action.sa_flags = static_cast<int>(SA_RESTART | SA_RESETHAND);
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
}

Exit perform(const Invocation& invocation, const std::vector<Provider>& providers) {
  ConsoleObserver observer;
  Call call(invocation.values, providers, interrupt, observer);
  const Format format = call.format();
  if (format > Format::csv && invocation.command->name != "sql") {
    throw Error(ErrorKind::usage, "only `sql` writes {}", name_of(format))
        .with_hint("use --format table, json, csv or arrow");
  }
  Report report = invocation.command->action(call);
  observer.clear();

  const Exit exit = report.exit;
  auto notes = std::move(report.notes);
  Output output;
  if (!report.columns.empty() && (format != Format::table || !report.rows.empty() || notes.empty())) {
    ReportPrinter printer(output, format);
    printer.add(std::move(report));
    notes.append_range(printer.finish());
  }
  output.finish();
  for (const auto& note : notes) tell(note);
  return exit;
}

}  // namespace

int run_program(std::span<char*> arguments, const std::vector<Provider>& providers) {
  app::reuse_large_buffers();
  if (arguments.size() == 2 && arguments[1] == server::web_query_argument) return server::answer_web_query(providers);
  stop_on_signals();
  try {
    const auto known = commands();
    const auto request = parse_arguments(known, arguments);
    if (const auto* invocation = std::get_if<Invocation>(&request))
      return std::to_underlying(perform(*invocation, providers));
    Output().write(std::get<std::string>(request));
    return 0;
  } catch (const std::exception& exception) {
    const Error error = as_error(exception, ErrorKind::terminal);
    tell(fmt::format("error: {}", error.what()));
    if (!error.hint().empty()) tell("hint: " + error.hint());
    return std::to_underlying(exit_for(error));
  }
}

}  // namespace headwater
