#include "query/duckdb.h"

#include <arrow-adbc/adbc.h>
#include <arrow/c/bridge.h>
#include <arrow/record_batch.h>

#include <condition_variable>
#include <filesystem>
#include <mutex>
#include <optional>
#include <thread>

#include "query/duckdb_api.h"
#include "query/table_function.h"

namespace headwater {
namespace {

// Calls an ADBC function, whose last parameter takes the error.
template <class Function, class... Arguments>
void call(Function function, Arguments... arguments) {
  AdbcError error{};
  if (function(arguments..., &error) == ADBC_STATUS_OK) return;
  const std::string message = error.message == nullptr ? "DuckDB failed" : error.message;
  if (error.release != nullptr) error.release(&error);
  throw Error(message.contains("IO Error") ? ErrorKind::terminal : ErrorKind::usage, "{}", message);
}

class Statement {
 public:
  explicit Statement(AdbcConnection& connection) { call(AdbcStatementNew, &connection, &handle_); }
  ~Statement() { AdbcStatementRelease(&handle_, nullptr); }
  Statement(const Statement&) = delete;
  Statement& operator=(const Statement&) = delete;
  AdbcStatement* get() { return &handle_; }

 private:
  AdbcStatement handle_{};
};

}  // namespace

struct DuckDb::State {
  const Interrupt& interrupt;
  AdbcDatabase database{};
  AdbcConnection connection{};
  int functions_offered = 0;
  std::mutex failing{};
  std::optional<Error> failure{};  // of one of those
};

DuckDb::DuckDb(const Interrupt& interrupt) : state_(std::make_unique<State>(interrupt)) {
  call(AdbcDatabaseNew, &state_->database);
  const auto spill_folder =
      std::filesystem::temp_directory_path() / fmt::format("headwater-sql-{}", to_micros(wall_clock()));
  for (const auto& [name, value] :
       std::initializer_list<std::pair<const char*, const char*>>{{"driver", duckdb_api::library},
                                                                  {"entrypoint", "duckdb_adbc_init"},
                                                                  {"autoinstall_known_extensions", "false"},
                                                                  {"autoload_known_extensions", "false"},
                                                                  {"temp_directory", spill_folder.c_str()}}) {
    call(AdbcDatabaseSetOption, &state_->database, name, value);
  }
  call(AdbcDatabaseInit, &state_->database);
  call(AdbcConnectionNew, &state_->connection);
  call(AdbcConnectionInit, &state_->connection, &state_->database);
  execute("set TimeZone = 'UTC'; set Calendar = 'gregorian'");
}

DuckDb::~DuckDb() {
  AdbcConnectionRelease(&state_->connection, nullptr);
  AdbcDatabaseRelease(&state_->database, nullptr);
}

void DuckDb::execute(const std::string& sql) {
  query(sql, [](arrow::RecordBatchReader& /*unused*/) {});
}

void DuckDb::load(const std::string& table, const std::shared_ptr<arrow::RecordBatch>& rows) {
  ArrowArrayStream stream{};
  check_arrow(arrow::ExportRecordBatchReader(*arrow::RecordBatchReader::Make({rows}), &stream));
  Statement statement(state_->connection);
  call(AdbcStatementSetOption, statement.get(), ADBC_INGEST_OPTION_TARGET_TABLE, table.c_str());
  call(AdbcStatementBindStream, statement.get(), &stream);
  call(AdbcStatementExecuteQuery, statement.get(), nullptr, nullptr);
}

std::string DuckDb::offer(RowSource rows) {
  const auto name = fmt::format("_rows_{}", ++state_->functions_offered);
  // ADBC cannot add a function, nor give out the driver's own connection. That is the first member of its state.
  void* const connection = *static_cast<void**>(state_->connection.private_data);
  add_table_function(connection, name, std::move(rows), [this](const Error& error) {
    const std::scoped_lock lock(state_->failing);
    state_->failure = error;
  });
  return name + "()";
}

void DuckDb::query(const std::string& sql, const std::function<void(arrow::RecordBatchReader&)>& consume) {
  Statement statement(state_->connection);
  const std::jthread canceller([&](const std::stop_token& done) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    while (!std::condition_variable_any().wait_for(lock, done, 50ms, [&] { return done.stop_requested(); })) {
      if (state_->interrupt.raised()) AdbcConnectionCancel(&state_->connection, nullptr);
    }
  });
  try {
    ArrowArrayStream stream{};
    call(AdbcStatementSetSqlQuery, statement.get(), sql.c_str());
    call(AdbcStatementExecuteQuery, statement.get(), &stream, nullptr);
    const auto reader = arrow::ImportRecordBatchReader(&stream);
    check_arrow(reader.status());
    consume(**reader);
  } catch (const Error&) {
    state_->interrupt.check();
    const std::scoped_lock lock(state_->failing);
    if (state_->failure) throw Error(*state_->failure);
    throw;
  }
  state_->interrupt.check();
}

void check_arrow(const arrow::Status& status, ErrorKind kind) {
  if (!status.ok()) throw Error(kind, "{}", status.message());
}

}  // namespace headwater
