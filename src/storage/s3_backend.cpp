#include <array>
#include <map>
#include <mutex>

#include "base/hash.h"
#include "storage/backend.h"
#include "storage/bucket.h"
#include "storage/cache.h"

namespace headwater {
namespace {

using std::string, std::string_view;

// A file is written in the cache, as a draft that cannot be evicted, and uploaded whole when it is finished.
class S3Backend final : public Backend {
 public:
  S3Backend(const Path& local, const Remote& remote)
      : bucket_(S3Address::parse(remote.url)), cache_(local / "cache", remote.cache_size) {}

  [[nodiscard]] string address() const override { return bucket_.address().text(); }
  bool exists(string_view name) override { return bucket_.look_up(name).has_value(); }

  std::optional<std::int64_t> size(string_view name) override {
    const auto found = bucket_.look_up(name);
    return found && !found->is_folder ? std::optional(found->size) : std::nullopt;
  }

  std::vector<string> list(string_view folder) override {
    std::vector<string> names;
    for (const auto& object : bucket_.list(folder, false)) names.push_back(Path(object.name).filename());
    return names;
  }

  std::vector<Storage::Entry> walk(string_view folder) override {
    std::vector<Storage::Entry> files;
    for (auto& object : bucket_.list(folder, true)) {
      if (!object.is_folder) files.emplace_back(std::move(object.name), object.size);
    }
    return files;
  }

  File open(string_view name) override {
    auto copy = download(name);
    if (!copy) throw missing(name);
    return *std::move(copy);
  }

  File open_cached(string_view name) override { return fetch(name, *pin(name)); }

  Storage::Loan lend(string_view name) override {
    const auto pinned = pin(name);
    fetch(name, *pinned);
    return std::filesystem::exists(*pinned) ? pinned : nullptr;
  }

  bool refresh(string_view name) override {
    const auto pinned = pin(name);
    if (const std::scoped_lock lock(mutex_); drafts_.contains(name) || !std::filesystem::exists(*pinned)) return false;
    const auto copy = download(name);
    copy ? cache_.replace(*copy, *pinned) : Cache::drop(*pinned);
    return true;
  }

  File create(string_view name, File::Mode mode) override {
    const auto pinned = pin(name);
    Cache::drop(*pinned);
    const std::scoped_lock lock(mutex_);
    drafts_[string(name)] = pinned;
    return {*pinned, mode};
  }

  void finish(string_view name) override { move(name, name); }

  void move(string_view from, string_view to) override {
    const Cache::Pin draft = [&] {
      const std::scoped_lock lock(mutex_);
      return drafts_.at(string(from));
    }();
    bucket_.upload(to, FileBody(File(*draft, File::Mode::read)));
    cache_.rename(*draft, *pin(to));
    const std::scoped_lock lock(mutex_);
    drafts_.erase(string(from));
  }

  void put(string_view name, string_view bytes) override {
    bucket_.upload(name, MemoryBody(Bytes(string(bytes))));
    Cache::drop(*pin(name));
  }

  bool put_new(string_view name, string_view bytes) override { return bucket_.upload_new(name, bytes); }

  void remove(string_view name) override {
    bucket_.remove(name);
    Cache::drop(*pin(name));
    const std::scoped_lock lock(mutex_);
    std::erase_if(drafts_, [&](const auto& draft) {
      const bool goes = draft.first == name || draft.first.starts_with(string(name) + "/");
      if (goes) Cache::drop(*draft.second);
      return goes;
    });
  }

  void sync_folder_of(string_view /*name*/) override {}
  [[nodiscard]] std::size_t concurrency() const override { return 8; }

 private:
  [[nodiscard]] Error missing(string_view name) const {
    return Error(ErrorKind::damaged, "{}/{} is missing", address(), name)
        .with_hint("`headwater verify --repair` mends what it can");
  }

  Cache::Pin pin(string_view name) { return cache_.pin(fmt::format("{}/{}", address(), name)); }

  File fetch(string_view name, const Path& pinned) {
    // Threads that want the same file wait for one download.
    const std::scoped_lock lock(fetching_.at(static_cast<std::uint64_t>(quick_hash(name)) % fetching_.size()));
    if (Cache::touch(pinned)) return {pinned, File::Mode::read};
    File copy = open(name);
    cache_.keep(copy, pinned);
    return copy;
  }

  std::optional<File> download(string_view name) {
    File copy(cache_.folder(), File::Mode::scratch);
    return bucket_.download(name, copy) ? std::optional(std::move(copy)) : std::nullopt;
  }

  Bucket bucket_;
  Cache cache_;
  std::array<std::mutex, 64> fetching_;
  std::mutex mutex_;
  std::map<string, Cache::Pin, std::less<>> drafts_;
};

}  // namespace

std::unique_ptr<Backend> s3_backend(const Path& local, const Remote& remote) {
  return std::make_unique<S3Backend>(local, remote);
}

}  // namespace headwater
