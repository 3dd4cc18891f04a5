#include "server/web_sql.h"

#include <sys/resource.h>
#include <unistd.h>

#include <iostream>
#include <iterator>
#include <semaphore>
#include <set>

#include "app/derived.h"
#include "app/process.h"
#include "query/results.h"
#include "query/sql.h"

namespace headwater::server {
namespace {

using std::string;

constexpr auto most_time = 30s;
constexpr std::int64_t most_memory = 3 * gigabyte, most_rows = 100'000, most_bytes = 64 * megabyte;
constexpr int most_at_once = 4;

Error too_large(std::string_view what) {
  return Error(ErrorKind::usage, "the query {}", what)
      .with_hint("narrow it, or run it with `headwater sql`, which has no such limit");
}

// Builds the body as the result streams.
class Answer {
 public:
  explicit Answer(bool as_csv) : as_csv_(as_csv) {}

  void add(const Report& part) {
    if (columns_.empty()) begin(part.columns);
    for (const auto& row : part.rows) {
      if (rows_ == most_rows) throw too_large(fmt::format("has more than {} rows", format_count(most_rows)));
      body_ += as_csv_ ? csv_row(row) : (rows_ == 0 ? "" : ",") + json_row(columns_, row);
      if (std::ssize(body_) > most_bytes) throw too_large("has a result of more than " + format_size(most_bytes));
      ++rows_;
    }
  }

  string finish() && { return as_csv_ ? std::move(body_) : std::move(body_) + R"(],"next":null,"notes":[]})"; }

 private:
  void begin(std::vector<Report::Column> columns) {
    Json described = Json::array();
    Report::Row names;
    for (auto& column : columns) {
      // An object cannot hold two members of one name.
      const string stem = column.name;
      for (int serial = 1; std::ranges::contains(names, Json(column.name)); ++serial)
        column.name = fmt::format("{}_{}", stem, serial);
      names.emplace_back(column.name);
      described.push_back({{"name", column.name}, {"is_number", column.look == Report::Look::number}});
    }
    columns_ = std::move(columns);
    body_ = as_csv_ ? csv_row(names) : fmt::format(R"({{"columns":{},"results":[)", to_text(described));
  }

  bool as_csv_;
  std::vector<Report::Column> columns_;
  std::int64_t rows_ = 0;
  string body_;
};

string answer(const Json& order, const std::vector<Provider>& providers) {
  const auto clock = [&](const char* name) {
    return order.contains(name) ? std::optional(from_micros(order[name])) : std::nullopt;
  };
  const Interrupt never_raised;
  Observer nobody;
  Project project(load_configuration({order.at("folder").get<string>(), order.at("files"), true}, providers),
                  never_raised, nobody);
  Answer body(order.at("as_csv"));
  const Clocks clocks{clock("as_of"), clock("available_by")};
  run_sql(
      project.open(), app::derived_tables(project, clocks), order.at("sql"), clocks,
      [&](arrow::RecordBatchReader& result) { read_reports(result, [&](const Report& part) { body.add(part); }); },
      Trust::none);
  return std::move(body).finish();
}

}  // namespace

string run_web_query(Project& project, const WebQuery& query) {
  static std::counting_semaphore<most_at_once> free_slots(most_at_once);
  if (!free_slots.try_acquire_for(5s))
    throw Error(ErrorKind::transient, "{} queries are running already", most_at_once)
        .with_hint("try again in a moment");
  const std::shared_ptr<void> slot(nullptr, [](void* /*unused*/) { free_slots.release(); });

  // The settings go along, since those on disk may be a broken edit.
  Json order{{"folder", project.folder().string()},
             {"files", project.configuration().folder.files},
             {"sql", query.sql},
             {"as_csv", query.as_csv}};
  if (query.clocks.as_of) order["as_of"] = to_micros(*query.clocks.as_of);
  if (query.clocks.available_by) order["available_by"] = to_micros(*query.clocks.available_by);
  Subprocess child{{"/proc/self/exe", string(web_query_argument)}, "", most_time};
  Json::to_cbor(order, child.input);
  auto [exit_status, output, timed_out] = child.run(project.interrupt());
  if (exit_status == 0) return std::move(output);
  if (timed_out) throw too_large("took more than " + format_duration(most_time));
  const Json failure = Json::parse(output, nullptr, false);
  if (!failure.is_object()) throw too_large("ended its process, most likely for lack of memory");
  throw Error(named<ErrorKind>(failure.at("kind").get<string>()), "{}", failure.at("error").get<string>())
      .with_hint(failure.at("hint"));
}

int answer_web_query(const std::vector<Provider>& providers) {
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)  // their shadow memory alone is terabytes
  constexpr rlimit memory{most_memory, most_memory};
  setrlimit(RLIMIT_DATA, &memory);
#endif
  constexpr rlimit nothing{0, 0};
  setrlimit(RLIMIT_CORE, &nothing);
  alarm((most_time + 5s).count());  // should the server die first
  try {
    std::cout << answer(Json::from_cbor(std::cin), providers);
    return 0;
  } catch (const std::exception& exception) {
    const bool is_memory = dynamic_cast<const std::bad_alloc*>(&exception) != nullptr;
    const Error error = is_memory ? too_large("needs too much memory") : as_error(exception, ErrorKind::terminal);
    std::cout << to_text({{"kind", name_of(error.kind())}, {"error", error.what()}, {"hint", error.hint()}});
    return 1;
  }
}

}  // namespace headwater::server
