#pragma once

#include <functional>
#include <memory>
#include <string>

#include "base/error.h"
#include "base/interrupt.h"

namespace arrow {
class RecordBatch;
class RecordBatchReader;
class Status;
}  // namespace arrow

namespace headwater {

struct RowSource;

// A DuckDB in memory, loaded through ADBC only when a command needs it. It installs and loads no extension.
class DuckDb {
 public:
  explicit DuckDb(const Interrupt& interrupt);
  ~DuckDb();

  void execute(const std::string& sql);
  void load(const std::string& table, const std::shared_ptr<arrow::RecordBatch>& rows);
  // Returns a call of a table function that gives these rows.
  std::string offer(RowSource rows);
  // The result streams, and is valid only during `consume`. A fault in the SQL is a usage error.
  void query(const std::string& sql, const std::function<void(arrow::RecordBatchReader&)>& consume);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

void check_arrow(const arrow::Status& status, ErrorKind kind = ErrorKind::terminal);

}  // namespace headwater
