#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "storage/file.h"

namespace headwater {

class Backend;

// A place on S3, and how much of it this machine may keep.
struct Remote {
  std::string url{};  // empty if there is none
  std::int64_t cache_size = 0;
};

// The data folder, on disk or on S3. Names are relative to it, with slashes, and are what the catalog stores. Safe to
// share.
class Storage {
 public:
  struct Entry {
    std::string name;
    std::int64_t size = 0;
    bool operator==(const Entry&) const = default;
  };
  // A local file for another library to read, which stays in place while this lives. It must not outlive the Storage.
  using Loan = std::shared_ptr<const Path>;
  struct Space {
    std::int64_t capacity = 0, free = 0;
  };

  // With a `remote`, the files lie there, and `root` holds only what belongs to this machine.
  explicit Storage(Path root, const Remote& remote = {});
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;
  ~Storage();

  [[nodiscard]] bool is_remote() const { return is_remote_; }
  // Where the files lie, for people: a folder, or s3://bucket/prefix.
  [[nodiscard]] std::string address() const;

  // These three speak of this machine.
  [[nodiscard]] const Path& root() const { return root_; }
  [[nodiscard]] Space space() const;
  [[nodiscard]] Path scratch() const;  // where nameless files may be made

  [[nodiscard]] bool exists(std::string_view name) const;                       // a file or a folder
  [[nodiscard]] std::optional<std::int64_t> size(std::string_view name) const;  // of a file, if there is one
  // What lies directly in a folder, by bare name and in order. A folder that is missing is empty.
  [[nodiscard]] std::vector<std::string> list(std::string_view folder) const;
  // Every file below a folder, by full name and in order.
  [[nodiscard]] std::vector<Entry> walk(std::string_view folder) const;
  [[nodiscard]] std::int64_t size_of(std::string_view folder) const;

  // A file as it is now.
  [[nodiscard]] File open(std::string_view name) const;
  [[nodiscard]] Bytes read(std::string_view name) const;

  // These are for files whose bytes never change, which come from S3 through the cache.
  [[nodiscard]] File open_cached(std::string_view name) const;
  // None if the cache cannot hold them all, beside what else is on loan.
  [[nodiscard]] std::optional<std::vector<Loan>> lend(const std::vector<Entry>& files) const;
  // Replaces the cached copy by what is really stored. False if there is no copy to doubt.
  bool refresh(std::string_view name) const;
  // Calls `use`, and once more if the damage that it meets may be the cached copy's alone.
  template <class Use>
  auto doubting_cache(std::string_view name, Use use) const {
    try {
      return use();
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::damaged || !refresh(name)) throw;
    }
    return use();
  }
  // Whether an error says that the files are out of reach, and so nothing about them.
  [[nodiscard]] bool is_outage(const Error& error) const { return is_remote_ && error.kind() != ErrorKind::damaged; }

  // Opens a file to write. Sync it, then `finish` or `move` it; on S3, only this process can read it until then.
  [[nodiscard]] File create(std::string_view name, File::Mode mode) const;
  void finish(std::string_view name) const;  // durable on return
  // Atomic, and durable after `sync_folder_of(to)`. S3 can move only a file that was created and not yet finished.
  void move(std::string_view from, std::string_view to) const;
  // Atomic, and durable on return.
  void put(std::string_view name, std::string_view bytes) const;
  // The same, unless the name is taken. Of several that try at once, one succeeds.
  [[nodiscard]] bool put_new(std::string_view name, std::string_view bytes) const;
  // A file, or a folder with all in it. One that is missing is no error.
  void remove(std::string_view name) const;
  void remove_each(const std::vector<std::string>& names) const;  // in no order

  // Makes a file's name durable, and those of the folders above it.
  void sync_folder_of(std::string_view name) const;

 private:
  Path root_;
  bool is_remote_;
  std::int64_t cache_size_;
  std::unique_ptr<Backend> backend_;
};

}  // namespace headwater
