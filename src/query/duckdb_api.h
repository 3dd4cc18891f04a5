#pragma once

#include <dlfcn.h>

#include <cstdint>

#include "base/error.h"

// The part of DuckDB's stable C interface that ADBC does not offer. conda-forge ships no header for it.
namespace headwater::duckdb_api {

inline constexpr const char* library = "libduckdb.so";

using Handle = void*;
using Index = std::uint64_t;
using Callback = void (*)(Handle);

enum class TypeId : int {  // NOLINT(performance-enum-size): as C passes it
  boolean = 1,
  bigint = 5,
  real = 11,
  date = 13,
  varchar = 17,
  timestamp_tz = 31,
};

// Each member is the function of that name with `duckdb_` before it.
struct Functions {
  template <class Signature>
  static Signature* find(const char* name) {
    static void* const loaded = dlopen(library, RTLD_NOW);
    void* const found = dlsym(loaded, name);
    if (found == nullptr) throw Error(ErrorKind::terminal, "{} has no function {}", library, name);
    return reinterpret_cast<Signature*>(found);
  }

// NOLINTNEXTLINE(cppcoreguidelines-macro-usage): a name is needed both as a word and as text
#define HEADWATER_IMPORT(name, ...) decltype(find<__VA_ARGS__>("")) name = find<__VA_ARGS__>("duckdb_" #name)
  HEADWATER_IMPORT(create_table_function, Handle());
  HEADWATER_IMPORT(destroy_table_function, void(Handle*));
  HEADWATER_IMPORT(table_function_set_name, void(Handle, const char*));
  HEADWATER_IMPORT(table_function_set_extra_info, void(Handle, void*, Callback));
  HEADWATER_IMPORT(table_function_set_bind, void(Handle, Callback));
  HEADWATER_IMPORT(table_function_set_init, void(Handle, Callback));
  HEADWATER_IMPORT(table_function_set_local_init, void(Handle, Callback));
  HEADWATER_IMPORT(table_function_set_function, void(Handle, void (*)(Handle, Handle)));
  HEADWATER_IMPORT(table_function_supports_projection_pushdown, void(Handle, bool));
  HEADWATER_IMPORT(register_table_function, int(Handle, Handle));

  HEADWATER_IMPORT(create_logical_type, Handle(TypeId));
  HEADWATER_IMPORT(create_decimal_type, Handle(std::uint8_t, std::uint8_t));
  HEADWATER_IMPORT(destroy_logical_type, void(Handle*));

  HEADWATER_IMPORT(bind_get_extra_info, void*(Handle));
  HEADWATER_IMPORT(bind_add_result_column, void(Handle, const char*, Handle));
  HEADWATER_IMPORT(bind_set_cardinality, void(Handle, Index, bool));

  HEADWATER_IMPORT(init_get_extra_info, void*(Handle));
  HEADWATER_IMPORT(init_get_column_count, Index(Handle));
  HEADWATER_IMPORT(init_get_column_index, Index(Handle, Index));
  HEADWATER_IMPORT(init_set_max_threads, void(Handle, Index));
  HEADWATER_IMPORT(init_set_init_data, void(Handle, void*, Callback));

  HEADWATER_IMPORT(function_get_init_data, void*(Handle));
  HEADWATER_IMPORT(function_get_local_init_data, void*(Handle));
  HEADWATER_IMPORT(function_set_error, void(Handle, const char*));

  HEADWATER_IMPORT(vector_size, Index());
  HEADWATER_IMPORT(data_chunk_get_vector, Handle(Handle, Index));
  HEADWATER_IMPORT(data_chunk_set_size, void(Handle, Index));
  HEADWATER_IMPORT(vector_get_data, void*(Handle));
  HEADWATER_IMPORT(vector_assign_string_element_len, void(Handle, Index, const char*, Index));
  HEADWATER_IMPORT(vector_ensure_validity_writable, void(Handle));
  HEADWATER_IMPORT(vector_get_validity, std::uint64_t*(Handle));
  HEADWATER_IMPORT(validity_set_row_invalid, void(std::uint64_t*, Index));
#undef HEADWATER_IMPORT
};

inline const Functions& api() {
  static const Functions functions;
  return functions;
}

}  // namespace headwater::duckdb_api
