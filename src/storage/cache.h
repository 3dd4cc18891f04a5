#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>

#include "storage/file.h"

namespace headwater {

// A folder of files that can be had again, which never outgrows its limit by taking one in. It makes room by evicting
// those used longest ago, unless a process has them pinned. A file that is open stays readable anyway. Safe to share,
// between processes too.
class Cache {
 public:
  // Where a key's file lies, or would. It must not outlive the cache.
  using Pin = std::shared_ptr<const Path>;

  Cache(Path folder, std::int64_t limit);

  [[nodiscard]] const Path& folder() const { return folder_; }
  [[nodiscard]] Pin pin(std::string_view key);

  // Each path below is that of a pin.
  // Notes a use. False if there is no such file.
  static bool touch(const Path& path);
  // Gives a nameless file of the folder a place, if there is room for it and no other process was quicker.
  void keep(const File& file, const Path& path);
  // The same, instead of any that is there. For a moment the folder holds both.
  void replace(const File& file, const Path& path);
  // Moves a file that was written in the folder, or drops it if there is no room for it.
  void rename(const Path& from, const Path& to);
  static void drop(const Path& path);

 private:
  void unpin(std::int64_t slot);
  // Calls `put`, which replaces `path` by `size` bytes. If no room can be made for them, it leaves no file there.
  bool admit(const Path& path, std::int64_t size, const std::function<void()>& put);
  // Evicts until the folder holds at most `target` bytes, or only what is pinned. Returns how many it then holds.
  std::int64_t trim(std::int64_t target);

  Path folder_;
  std::int64_t limit_;
  // A pin is a shared lock on a byte of one file, so it dies with its process. Eviction needs that byte to itself.
  // The file's content is the most that the folder can be holding, so that it is seldom listed.
  File pinning_, evicting_;
  std::mutex mutex_, admitting_;
  std::map<std::int64_t, int> pins_;  // by byte
};

}  // namespace headwater
