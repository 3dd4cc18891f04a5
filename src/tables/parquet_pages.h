#pragma once

#include <string>

#include "schema/cells.h"

// The bodies of Parquet pages, by Encodings.md of the format. The library's column writers hash or compare each value,
// which was a third of all our CPU. Cells already know which rows share a value, so a run of them costs nothing here.
namespace headwater {

// One column of one row group, not yet compressed.
struct Pages {
  enum class Encoding : std::uint8_t { plain, dictionary, delta, lengths_apart };
  Encoding encoding = Encoding::plain;
  std::string data;  // definition levels, if the column is nullable, and then the values
  std::string dictionary;
  std::size_t dictionary_size = 0;
};

// Whether the column is stored as packed differences, which leave a compressor little to find.
bool is_delta_encoded(const Column& column);

// Reuses the buffers of `pages`.
void encode_pages(const Column& column, const Cells& cells, Pages& pages);

}  // namespace headwater
