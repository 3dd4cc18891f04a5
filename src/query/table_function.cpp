#include "query/table_function.h"

#include <algorithm>
#include <atomic>
#include <memory>
#include <tuple>
#include <vector>

#include "query/duckdb_api.h"

namespace headwater {
namespace {

using duckdb_api::api, duckdb_api::Handle, duckdb_api::Index, duckdb_api::TypeId;

struct Definition {
  RowSource source;
  std::function<void(const Error&)> on_failure;
};

// One pass over the rows.
struct Scan {
  const Definition& definition;
  std::vector<Column> wanted{};
  std::atomic<std::size_t> next_part = 0;
};

// How far one of a scan's threads has come.
struct Cursor {
  RowSource::Blocks blocks;
  std::optional<Rows> block;
  std::size_t row = 0;

  // Moves on until it stands at a row. False if none is left.
  bool advance(Scan& scan) {
    std::ignore = scan.next_part.load();  // pairs with the store in `begin_scan`
    const RowSource& source = scan.definition.source;
    while (!block || row == block->size()) {
      row = 0;
      block = blocks ? blocks() : std::nullopt;
      if (block) continue;
      blocks = nullptr;
      const std::size_t part = scan.next_part++;
      if (part >= source.parts) return false;
      blocks = source.open(part, scan.wanted);
    }
    return true;
  }
};

template <class T>
void destroy(void* owned) {
  std::default_delete<T>()(static_cast<T*>(owned));
}

Handle new_type(Type type) {
  switch (type) {
    case Type::text: return api().create_logical_type(TypeId::varchar);
    case Type::integer: return api().create_logical_type(TypeId::bigint);
    case Type::real: return api().create_logical_type(TypeId::real);
    case Type::boolean: return api().create_logical_type(TypeId::boolean);
    case Type::date: return api().create_logical_type(TypeId::date);
    case Type::instant: return api().create_logical_type(TypeId::timestamp_tz);
    case Type::decimal18: return api().create_decimal_type(Decimal18::digits, Decimal18::scale);
    case Type::decimal38: return api().create_decimal_type(Decimal38::digits, Decimal38::scale);
  }
  std::unreachable();
}

template <class Stored>
void copy_words(std::span<const std::int64_t> words, Handle vector) {
  std::ranges::transform(words, static_cast<Stored*>(api().vector_get_data(vector)),
                         [](std::int64_t word) { return static_cast<Stored>(word); });
}

void copy_cells(const Cells& cells, std::size_t first, std::size_t count, Handle vector) {
  const auto& duckdb = api();
  const auto words = cells.words().subspan(first, count);
  switch (cells.type()) {
    case Type::text:
      for (Index row = 0; row < count; ++row) {
        const Text text = cells.text(first + row);
        duckdb.vector_assign_string_element_len(vector, row, text.data(), text.size());
      }
      break;
    case Type::decimal38:
      for (Index row = 0; row < count; ++row)  // DuckDB's are laid out as ours, but not aligned
        cells.text(first + row)
            .copy(static_cast<char*>(duckdb.vector_get_data(vector)) + (row * sizeof(Int128)), sizeof(Int128));
      break;
    case Type::boolean: copy_words<bool>(words, vector); break;
    case Type::date: copy_words<std::int32_t>(words, vector); break;
    default: copy_words<std::int64_t>(words, vector);
  }
  for (Index row = 0; row < count; ++row) {
    if (!cells.is_null(first + row)) continue;
    duckdb.vector_ensure_validity_writable(vector);
    duckdb.validity_set_row_invalid(duckdb.vector_get_validity(vector), row);
  }
}

void describe(Handle info) {
  const RowSource& source = static_cast<Definition*>(api().bind_get_extra_info(info))->source;
  for (const Column& column : source.columns) {
    Handle type = new_type(column.type);
    api().bind_add_result_column(info, column.name.c_str(), type);
    api().destroy_logical_type(&type);
  }
  api().bind_set_cardinality(info, source.rows, true);
}

void begin_scan(Handle info) {
  auto scan = std::make_unique<Scan>(*static_cast<Definition*>(api().init_get_extra_info(info)));
  const RowSource& source = scan->definition.source;
  for (Index column = 0; column < api().init_get_column_count(info); ++column)
    scan->wanted.push_back(source.columns[api().init_get_column_index(info, column)]);
  scan->next_part.store(0);  // DuckDB hands the scan to its threads in a way that TSan cannot see
  api().init_set_max_threads(info, source.parts);
  api().init_set_init_data(info, scan.release(), destroy<Scan>);
}

void begin_thread(Handle info) {
  api().init_set_init_data(info, std::make_unique<Cursor>().release(), destroy<Cursor>);
}

// A chunk that is left empty ends the thread's share of the scan.
void fill_chunk(Handle info, Handle chunk) {
  auto& scan = *static_cast<Scan*>(api().function_get_init_data(info));
  auto& cursor = *static_cast<Cursor*>(api().function_get_local_init_data(info));
  try {
    if (!cursor.advance(scan)) return;
    const Rows& block = cursor.block.value();  // NOLINT(bugprone-unchecked-optional-access): `advance` has set it
    const std::size_t count = std::min<std::size_t>(api().vector_size(), block.size() - cursor.row);
    for (Index column = 0; column < scan.wanted.size(); ++column)
      copy_cells(block[column], cursor.row, count, api().data_chunk_get_vector(chunk, column));
    api().data_chunk_set_size(chunk, count);
    cursor.row += count;
  } catch (const std::exception& exception) {
    scan.definition.on_failure(as_error(exception, ErrorKind::terminal));
    api().function_set_error(info, exception.what());
  }
}

}  // namespace

void add_table_function(void* connection, const std::string& name, RowSource source,
                        std::function<void(const Error&)> on_failure) {
  const auto& duckdb = api();
  Handle function = duckdb.create_table_function();
  duckdb.table_function_set_name(function, name.c_str());
  duckdb.table_function_set_extra_info(
      function, std::make_unique<Definition>(std::move(source), std::move(on_failure)).release(), destroy<Definition>);
  duckdb.table_function_set_bind(function, describe);
  duckdb.table_function_set_init(function, begin_scan);
  duckdb.table_function_set_local_init(function, begin_thread);
  duckdb.table_function_set_function(function, fill_chunk);
  duckdb.table_function_supports_projection_pushdown(function, true);
  const bool is_added = duckdb.register_table_function(connection, function) == 0;
  duckdb.destroy_table_function(&function);
  if (!is_added) throw Error(ErrorKind::terminal, "DuckDB refuses the function {}", name);
}

}  // namespace headwater
