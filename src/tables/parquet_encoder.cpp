#include <arrow/io/memory.h>
#include <arrow/memory_pool.h>
#include <parquet/column_page.h>
#include <parquet/column_writer.h>
#include <parquet/file_writer.h>
#include <parquet/metadata.h>

#include <array>

#include "formats/zstd.h"
#include "schema/box.h"
#include "tables/parquet.h"
#include "tables/parquet_pages.h"

namespace headwater {
namespace {

parquet::schema::NodePtr node_for(const Column& column) {
  using Logical = parquet::LogicalType;
  using Physical = parquet::Type;
  const auto make = [&](const std::shared_ptr<const Logical>& logical, Physical::type physical, int length = -1) {
    const auto repetition = column.nullable ? parquet::Repetition::OPTIONAL : parquet::Repetition::REQUIRED;
    return parquet::schema::PrimitiveNode::Make(column.name, repetition, logical, physical, length);
  };
  switch (column.type) {
    case Type::text: return make(Logical::String(), Physical::BYTE_ARRAY);
    case Type::integer: return make(Logical::None(), Physical::INT64);
    case Type::real: return make(Logical::None(), Physical::DOUBLE);
    case Type::boolean: return make(Logical::None(), Physical::BOOLEAN);
    case Type::date: return make(Logical::Date(), Physical::INT32);
    case Type::instant: return make(Logical::Timestamp(true, Logical::TimeUnit::MICROS), Physical::INT64);
    case Type::decimal18: return make(Logical::Decimal(Decimal18::digits, Decimal18::scale), Physical::INT64);
    case Type::decimal38:
      return make(Logical::Decimal(Decimal38::digits, Decimal38::scale), Physical::FIXED_LEN_BYTE_ARRAY,
                  sizeof(Int128));
  }
  std::unreachable();
}

parquet::Compression::type codec_for(const Column& column) {
  return is_delta_encoded(column) ? parquet::Compression::UNCOMPRESSED : parquet::Compression::ZSTD;
}

// Only keys have bounds, which is what readers skip row groups by.
parquet::EncodedStatistics statistics_of(const Column& column, const Box::Bounds& bounds) {
  const auto plain = [&](const KeyValue& value) {
    const auto* number = std::get_if<std::int64_t>(&value);
    if (number == nullptr) return std::get<std::string>(value);
    return std::string(reinterpret_cast<const char*>(number), column.type == Type::date ? 4 : 8);
  };
  parquet::EncodedStatistics statistics;
  statistics.set_min(plain(bounds.low))
      .set_max(plain(bounds.high))
      .set_null_count(0)
      .set_is_signed(column.type != Type::text);
  return statistics;
}

std::shared_ptr<arrow::Buffer> view_of(std::string_view bytes) { return std::make_shared<arrow::Buffer>(bytes); }

}  // namespace

struct ParquetEncoder::State {
  std::shared_ptr<arrow::io::BufferOutputStream> sink =
      *arrow::io::BufferOutputStream::Create(4 << 20, arrow::system_memory_pool());
  parquet::SchemaDescriptor schema;
  std::unique_ptr<parquet::FileMetaDataBuilder> metadata;
  Pages pages;
  std::string compressed;
  std::shared_ptr<arrow::Buffer> finished;

  // Returns the size before compression.
  std::int64_t write_chunk(const Column& column, const Cells& cells, parquet::ColumnChunkMetaDataBuilder& chunk) {
    using parquet::Encoding;
    encode_pages(column, cells, pages);
    const auto writer = parquet::PageWriter::Open(sink, codec_for(column), &chunk, -1, -1, arrow::system_memory_pool());
    const bool has_dictionary = pages.encoding == Pages::Encoding::dictionary;
    std::int64_t size = 0;
    if (has_dictionary) {
      size += writer->WriteDictionaryPage(
          {view_of(pages.dictionary), static_cast<std::int32_t>(pages.dictionary_size), Encoding::PLAIN});
    }
    if (writer->has_compressor()) zstd_compress(pages.data, compressed);
    constexpr std::array encodings{Encoding::PLAIN, Encoding::RLE_DICTIONARY, Encoding::DELTA_BINARY_PACKED,
                                   Encoding::DELTA_LENGTH_BYTE_ARRAY};
    size += writer->WriteDataPage(parquet::DataPageV1(
        view_of(writer->has_compressor() ? compressed : pages.data), static_cast<std::int32_t>(cells.size()),
        encodings.at(std::to_underlying(pages.encoding)), Encoding::RLE, Encoding::RLE, std::ssize(pages.data)));
    writer->Close(has_dictionary, false);
    return size;
  }
};

ParquetEncoder::ParquetEncoder(const Table& table, Versions versions) : state_(std::make_unique<State>()) {
  parquet::schema::NodeVector nodes;
  parquet::WriterProperties::Builder properties;
  for (const auto& column : table.columns(versions)) {
    nodes.push_back(node_for(column));
    properties.compression(column.name, codec_for(column));
  }
  state_->schema.Init(parquet::schema::GroupNode::Make(table.name(), parquet::Repetition::REQUIRED, nodes));
  state_->metadata = parquet::FileMetaDataBuilder::Make(&state_->schema, properties.build());
  PARQUET_THROW_NOT_OK(state_->sink->Write("PAR1"));
}

ParquetEncoder::~ParquetEncoder() = default;

void ParquetEncoder::add_row_group(const Rows& sorted) {
  parquet::RowGroupMetaDataBuilder& group = *state_->metadata->AppendRowGroup();
  const Box keys = Box::around(sorted);
  std::int64_t size = 0;
  for (std::size_t position = 0; const auto& column : sorted.columns()) {
    parquet::ColumnChunkMetaDataBuilder& chunk = *group.NextColumnChunk();
    if (column.role == Role::key) chunk.SetStatistics(statistics_of(column, *keys.bounds(position)));
    size += state_->write_chunk(column, sorted[position++], chunk);
  }
  group.set_num_rows(std::ssize(sorted));
  group.Finish(size);
}

std::int64_t ParquetEncoder::size() const { return *state_->sink->Tell(); }

std::string_view ParquetEncoder::finish() {
  parquet::WriteFileMetaData(*state_->metadata->Finish(), state_->sink.get());
  state_->finished = *state_->sink->Finish();
  return std::string_view(*state_->finished);
}

}  // namespace headwater
