#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace headwater {

// Immutable bytes that stay valid while any copy of this handle lives, be they on the heap or mapped from a file.
// At least `padding` readable bytes follow the end, so SIMD parsers can work in place.
class Bytes {
 public:
  static constexpr std::size_t padding = 64;

  // `size` bytes to be filled in, with room for the padding so that making Bytes of them copies nothing.
  static std::string buffer(std::size_t size) {
    std::string text;
    text.resize_and_overwrite(size + padding, [&](char* /*bytes*/, std::size_t /*room*/) { return size; });
    return text;
  }

  Bytes() : Bytes(std::string()) {}
  explicit Bytes(std::string text) {
    const auto size = text.size();
    text.append(padding, '\0');
    auto owner = std::make_shared<const std::string>(std::move(text));
    view_ = std::string_view(*owner).substr(0, size);
    owner_ = std::move(owner);
  }
  Bytes(std::shared_ptr<const void> owner, std::string_view padded) : owner_(std::move(owner)), view_(padded) {}

  [[nodiscard]] std::string_view view() const& { return view_; }
  std::string_view view() const&& = delete;  // it would outlive the handle
  [[nodiscard]] std::int64_t size() const { return std::ssize(view_); }
  [[nodiscard]] Bytes slice(std::size_t offset, std::size_t count = std::string_view::npos) const {
    return {owner_, view_.substr(offset, count)};
  }

 private:
  std::shared_ptr<const void> owner_;
  std::string_view view_;
};

// The body of a reply, which may lie in memory or only in raw. Safe to share between threads.
class Body {
 public:
  virtual ~Body() = default;

  [[nodiscard]] virtual std::int64_t size() const = 0;
  // All of it. A large body is mapped, not loaded.
  [[nodiscard]] virtual Bytes bytes() const = 0;
  // Fills `into` from `offset`. An archive is read this way in constant memory.
  virtual void read(std::int64_t offset, std::span<char> into) const {
    const Bytes all = bytes();
    all.view().copy(into.data(), into.size(), offset);
  }
  [[nodiscard]] std::string start(std::int64_t most_bytes) const {
    std::string first(std::min(size(), most_bytes), '\0');
    read(0, first);
    return first;
  }
  // Visits all of it in order, in constant memory.
  virtual void each_chunk(const std::function<void(std::string_view)>& visit) const {
    const Bytes all = bytes();
    visit(all.view());
  }
  // Frees any copy in memory that can be read from raw again.
  virtual void release() const {}
};

class MemoryBody final : public Body {
 public:
  explicit MemoryBody(Bytes bytes) : bytes_(std::move(bytes)) {}
  [[nodiscard]] std::int64_t size() const override { return bytes_.size(); }
  [[nodiscard]] Bytes bytes() const override { return bytes_; }

 private:
  Bytes bytes_;
};

}  // namespace headwater
