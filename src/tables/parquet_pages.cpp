#include "tables/parquet_pages.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <ranges>

namespace headwater {
namespace {

using std::size_t, std::string, std::uint32_t, std::uint64_t;
using Words = std::span<const std::int64_t>;

static_assert(std::endian::native == std::endian::little);

// Appends up to `most` bytes, which `fill` writes through a pointer that it moves on.
template <class Fill>
void append(string& out, size_t most, Fill fill) {
  const size_t start = out.size();
  out.resize_and_overwrite(start + most, [&](char* bytes, size_t /*room*/) {
    char* end = bytes + start;
    fill(end);
    return end - bytes;
  });
}

template <class T>
void put(char*& out, T value, size_t size = sizeof(T)) {
  std::memcpy(out, &value, sizeof value);
  out += size;
}

void put_varint(char*& out, uint64_t value) {
  for (; value >= 0x80; value >>= 7) *out++ = static_cast<char>(value | 0x80);
  *out++ = static_cast<char>(value);
}

void put_zigzag(char*& out, std::int64_t value) {
  put_varint(out, (static_cast<uint64_t>(value) << 1) ^ (value >> 63));
}

// `count` values of `width` bits each, lowest bit first, with zeros past the end of `values`. It may touch 8 bytes
// more.
template <class T>
void put_packed(char*& out, std::span<const T> values, size_t count, int width) {
  char* const end = out + (count * width / 8);
  uint64_t pending = 0;
  int bits = 0;
  for (const uint64_t value : values) {
    pending |= value << bits;
    bits += width;
    if (bits < 64) continue;
    put(out, pending);
    bits -= 64;
    pending = bits == 0 ? 0 : value >> (width - bits);
  }
  put(out, pending);
  if (out < end) std::fill(out, end, '\0');
  out = end;
}

// The hybrid of run lengths and bit packing, in which levels and dictionary indices are stored.
void append_runs(string& page, std::span<const uint32_t> values, int width) {
  constexpr size_t group = 8;
  constexpr size_t shortest_run = 2 * group;
  const auto run_at = [&](size_t at) {
    const auto rest = values.subspan(at);
    return static_cast<size_t>(std::ranges::find_if(rest, [&](uint32_t value) { return value != rest[0]; }) -
                               rest.begin());
  };
  append(page, (values.size() * (width + 8) / 8) + 64, [&](char*& out) {
    for (size_t at = 0; at < values.size();) {
      size_t end = at;
      size_t run = 0;
      while (end < values.size() &&
             (end + shortest_run > values.size() || values[end] != values[end + shortest_run - 1] ||
              (run = run_at(end)) < shortest_run)) {
        end += group;
      }
      if (end > at) {
        put_varint(out, ((end - at) / group * 2) + 1);
        put_packed(out, values.subspan(at, std::min(end, values.size()) - at), end - at, width);
      }
      if (end >= values.size()) break;
      put_varint(out, run * 2);
      put(out, values[end], (width + 7) / 8);
      at = end + run;
    }
  });
}

void append_one_run(string& page, size_t length, char value) {
  append(page, 16, [&](char*& out) {
    put_varint(out, length * 2);
    *out++ = value;
  });
}

void append_levels(string& page, const Cells& cells, size_t nulls) {
  page.assign(sizeof(uint32_t), '\0');
  if (nulls == 0) {
    append_one_run(page, cells.size(), 1);
  } else {
    std::vector<uint32_t> present(cells.size());
    for (size_t row = 0; row < cells.size(); ++row) present[row] = cells.is_null(row) ? 0 : 1;
    append_runs(page, present, 1);
  }
  char* start = page.data();
  put(start, static_cast<uint32_t>(page.size() - sizeof(uint32_t)));
}

// DELTA_BINARY_PACKED. Differences wrap around, and a reader's sums wrap back.
void append_deltas(string& page, Words words) {
  constexpr size_t block_size = 128;
  constexpr size_t miniblock_size = 32;
  append(page, (words.size() * 9) + 512, [&](char*& out) {
    for (const size_t number : {block_size, block_size / miniblock_size, words.size()}) put_varint(out, number);
    put_zigzag(out, words.front());
    std::array<uint64_t, block_size> deltas{};
    for (size_t first = 1; first < words.size(); first += block_size) {
      const auto block = std::span(deltas).first(std::min(block_size, words.size() - first));
      auto least = std::numeric_limits<std::int64_t>::max();
      for (size_t i = 0; i < block.size(); ++i) {
        block[i] = static_cast<uint64_t>(words[first + i]) - static_cast<uint64_t>(words[first + i - 1]);
        least = std::min(least, static_cast<std::int64_t>(block[i]));
      }
      put_zigzag(out, least);
      char* widths = out;
      put(out, uint32_t{0});
      for (size_t at = 0; at < block.size(); at += miniblock_size) {
        const auto miniblock = block.subspan(at, std::min(miniblock_size, block.size() - at));
        uint64_t all_bits = 0;
        for (auto& delta : miniblock) all_bits |= delta -= least;
        const int width = std::bit_width(all_bits);
        *widths++ = static_cast<char>(width);
        put_packed<uint64_t>(out, miniblock, miniblock_size, width);
      }
    }
  });
}

// PLAIN, for the cells whose words these are.
void append_plain(string& page, const Cells& cells, Words words) {
  const Text heap = cells.heap();
  const auto held = [&](std::int64_t word) { return Text(heap.data() + (word >> 32), static_cast<uint32_t>(word)); };
  size_t size = (words.size() * sizeof(Int128)) + 16;
  for (const auto word : cells.type() == Type::text ? words : Words()) size += held(word).size();
  append(page, size, [&](char*& out) {
    switch (cells.type()) {
      case Type::text:
        for (const auto word : words) {
          put(out, static_cast<uint32_t>(word));
          out = std::ranges::copy(held(word), out).out;
        }
        break;
      case Type::decimal38:
        for (const auto word : words) {
          Int128 units = 0;
          held(word).copy(reinterpret_cast<char*>(&units), sizeof units);
          put(out, std::byteswap(units));
        }
        break;
      case Type::boolean: put_packed(out, words, (words.size() + 7) / 8 * 8, 1); break;
      case Type::date:
        for (const auto word : words) put(out, static_cast<std::int32_t>(word));
        break;
      default: out = std::copy_n(reinterpret_cast<const char*>(words.data()), words.size_bytes(), out);
    }
  });
}

// DELTA_LENGTH_BYTE_ARRAY. With the lengths apart, zstd has half the bytes of short text to read, and no chance
// matches.
void append_texts(string& page, const Cells& cells, Words words) {
  const auto sizes = words |
                     std::views::transform([](auto word) -> std::int64_t { return static_cast<uint32_t>(word); }) |
                     std::ranges::to<std::vector>();
  append_deltas(page, sizes);
  // Texts that were added one after another lie so in the heap, and are copied at once.
  for (size_t first = 0, end = 0; first < words.size(); first = end) {
    const std::int64_t start = words[first] >> 32;
    std::int64_t size = 0;
    for (; end < words.size() && words[end] >> 32 == start + size; ++end) size += sizes[end];
    page += cells.heap().substr(start, size);
  }
}

// Numbers the distinct values of a column in the order of their first use.
class Dictionary {
 public:
  Dictionary(const Cells& cells, size_t most) : cells_(cells), most_(most), slots_(std::bit_ceil(2 * most + 2)) {}

  static constexpr uint32_t too_many = -1;

  uint32_t index_of(std::int64_t word) {
    const uint64_t hash = cells_.uses_heap() ? std::hash<Text>()(text_of(word)) : word;
    for (size_t slot = mix(hash) >> 32;; ++slot) {
      uint32_t& held = slots_[slot & (slots_.size() - 1)];
      if (held == 0) {
        if (distinct_.size() == most_) return too_many;
        distinct_.push_back(word);
        held = distinct_.size();
      }
      const auto theirs = distinct_[held - 1];
      if (theirs == word || (cells_.uses_heap() && text_of(theirs) == text_of(word))) return held - 1;
    }
  }
  [[nodiscard]] Words distinct() const { return distinct_; }
  static uint64_t mix(uint64_t word) { return scatter(word ^ (word >> 32)); }

 private:
  [[nodiscard]] Text text_of(std::int64_t word) const {
    return cells_.heap().substr(word >> 32, static_cast<uint32_t>(word));
  }

  const Cells& cells_;
  size_t most_;
  std::vector<uint32_t> slots_;  // an index plus one
  std::vector<std::int64_t> distinct_;
};

// False, with nothing written, if the values turn out too varied for a dictionary.
bool append_indices(Pages& pages, const Cells& cells, Words words) {
  Dictionary dictionary(cells, 1024 + (words.size() / 4));
  // Most words were seen a moment ago. Until then, each slot stands for the first word, whose index is 0.
  const int cache_bits = std::clamp(std::bit_width(words.size()) - 3, 4, 12);
  std::vector cache(1 << cache_bits, std::pair(words.front(), dictionary.index_of(words.front())));
  std::vector<uint32_t> indices(words.size());
  for (size_t row = 0; row < words.size(); ++row) {
    auto& [word, index] = cache[Dictionary::mix(words[row]) >> (64 - cache_bits)];
    if (word != words[row]) {
      word = words[row];
      index = dictionary.index_of(word);
      if (index == Dictionary::too_many) return false;
    }
    indices[row] = index;
  }
  const Words distinct = dictionary.distinct();
  append_plain(pages.dictionary, cells, distinct);
  pages.dictionary_size = distinct.size();
  const int width = std::max(1, std::bit_width(distinct.size() - 1));
  pages.data += static_cast<char>(width);
  append_runs(pages.data, indices, width);
  return true;
}

}  // namespace

bool is_delta_encoded(const Column& column) {
  return column.options.shape != Shape::repeating &&
         std::ranges::contains(std::array{Type::integer, Type::date, Type::instant, Type::decimal18}, column.type);
}

void encode_pages(const Column& column, const Cells& cells, Pages& pages) {
  pages.data.clear();
  pages.dictionary.clear();
  const size_t nulls = column.nullable ? cells.null_count() : 0;
  if (column.nullable) append_levels(pages.data, cells, nulls);
  std::vector<std::int64_t> present;
  for (size_t row = 0; nulls > 0 && row < cells.size(); ++row) {
    if (!cells.is_null(row)) present.push_back(cells.word(row));
  }
  const Words words = nulls > 0 ? present : cells.words();

  const bool may_index = !words.empty() && column.type != Type::boolean;
  pages.encoding = Pages::Encoding::dictionary;
  if (may_index && std::ranges::equal(words.first(words.size() - 1), words.subspan(1))) {
    append_plain(pages.dictionary, cells, words.first(1));
    pages.dictionary_size = 1;
    pages.data += '\1';
    append_one_run(pages.data, words.size(), 0);
  } else if (may_index && is_delta_encoded(column)) {
    pages.encoding = Pages::Encoding::delta;
    append_deltas(pages.data, words);
  } else if (may_index && column.options.shape == Shape::repeating && append_indices(pages, cells, words)) {
    return;
  } else if (may_index && column.type == Type::text) {
    pages.encoding = Pages::Encoding::lengths_apart;
    append_texts(pages.data, cells, words);
  } else {
    pages.encoding = Pages::Encoding::plain;
    append_plain(pages.data, cells, words);
  }
}

}  // namespace headwater
