#include "cli/sql_command.h"

#include "app/derived.h"
#include "base/strings.h"
#include "query/sql.h"

namespace headwater {
namespace {

Format format_for(const Call& call) {
  if (call.flag("--format") || !call.flag("--output")) return call.format();
  const auto ending = to_lower(call.path("--output").extension().string());
  for (const Format format : {Format::json, Format::csv, Format::parquet, Format::arrow}) {
    if (ending == fmt::format(".{}", name_of(format))) return format;
  }
  throw Error(ErrorKind::usage, "the file's name does not say which format to write")
      .with_hint("give --format csv, json, parquet or arrow");
}

}  // namespace

Report sql_command(Call& call) {
  const Format format = format_for(call);
  const Clocks clocks{call.instant("--as-of"), call.instant("--available-by")};
  const bool binary = format == Format::parquet || format == Format::arrow;
  if (trim(call.text("QUERY")).empty())
    throw Error(ErrorKind::usage, "the query is empty").with_hint(R"(try `headwater sql "show tables"`)");
  Output output(call.flag("--output") ? std::optional(call.path("--output")) : std::nullopt);
  output.require_fit_for(format);

  Report notes;
  run_sql(call.project().open(), app::derived_tables(call.project(), clocks), call.text("QUERY"), clocks,
          [&](arrow::RecordBatchReader& result) {
            if (binary) {
              write_binary(result, format == Format::arrow ? BinaryFormat::arrow : BinaryFormat::parquet,
                           [&](std::string_view bytes) { output.write(bytes); });
              return;
            }
            ReportPrinter printer(output, format);
            read_reports(result, [&](Report part) { printer.add(std::move(part)); });
            notes.notes = printer.finish();
          });
  output.finish();
  return notes;
}

}  // namespace headwater
