#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string_view>
#include <system_error>

#include "base/bytes.h"
#include "base/error.h"

namespace headwater {

using Path = std::filesystem::path;

// "cannot <action> <path>: <cause>". A fault of the disk is transient; a missing file or right is not.
Error io_error(std::string_view action, const Path& path, std::error_code cause);

// An open file. Reads and writes name their offset, so threads can share one.
class File {
 public:
  enum class Mode : std::uint8_t {
    read,     // a file or a folder that exists
    update,   // created if missing
    replace,  // created or emptied
    scratch,  // nameless, in the given folder, and gone when closed
  };

  File(Path path, Mode mode);
  File(File&& other) noexcept;
  File& operator=(File&&) = delete;
  ~File();

  [[nodiscard]] std::int64_t size() const;
  void read(std::int64_t offset, std::span<char> into) const;  // all of it, or throws `damaged`
  [[nodiscard]] Bytes read(std::int64_t offset, std::int64_t size) const;
  [[nodiscard]] Bytes map(std::int64_t offset, std::int64_t size) const;

  void write(std::int64_t offset, std::string_view bytes) const;
  void write(std::int64_t offset, const Body& body) const;
  // On return, all that was written survives a power cut. After a failure it never will, so do not call it again.
  void sync() const;
  // Frees the kernel's copy of what is synced. A backfill then writes through the same few pages, and does not push
  // what others have read out of memory.
  void uncache() const;

  // Gives a nameless file a name, unless that is taken.
  [[nodiscard]] bool try_link(const Path& name) const;

  // Locks the byte at `offset` for this File, against all others in any process. The lock goes when it is closed.
  [[nodiscard]] bool try_lock(std::int64_t offset = 0, bool shared = false) const;
  void unlock(std::int64_t offset) const;

 private:
  [[nodiscard]] Error failure(std::string_view action) const;

  Path path_;
  int descriptor_;
};

Bytes read_file(const Path& path);

// With those above it. False if it was there already.
bool make_folder(const Path& folder);

// Writes aside, syncs, renames and syncs the folder: readers and crashes see the old content or the new.
void replace_file(const Path& path, std::string_view bytes);

// A stretch of a file as a body.
class FileBody final : public Body {
 public:
  explicit FileBody(File whole) : file_(std::move(whole)), offset_(0), size_(file_.size()) {}
  FileBody(File file, std::int64_t offset, std::int64_t size) : file_(std::move(file)), offset_(offset), size_(size) {}

  [[nodiscard]] std::int64_t size() const override { return size_; }
  [[nodiscard]] Bytes bytes() const override { return file_.map(offset_, size_); }
  void read(std::int64_t offset, std::span<char> into) const override { file_.read(offset_ + offset, into); }
  void each_chunk(const std::function<void(std::string_view)>& visit) const override;

 private:
  File file_;
  std::int64_t offset_, size_;
};

}  // namespace headwater
