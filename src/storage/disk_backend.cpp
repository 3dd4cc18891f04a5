#include <dirent.h>

#include <cerrno>
#include <mutex>
#include <set>

#include "base/retry.h"
#include "storage/backend.h"

namespace headwater {
namespace {

namespace fs = std::filesystem;

class DiskBackend final : public Backend {
 public:
  explicit DiskBackend(Path root) : root_(std::move(root)) {}

  [[nodiscard]] std::string address() const override { return root_; }
  bool exists(std::string_view name) override { return fs::exists(path(name)); }

  std::optional<std::int64_t> size(std::string_view name) override {
    std::error_code not_a_file;
    const auto size = fs::file_size(path(name), not_a_file);
    return not_a_file ? std::nullopt : std::optional<std::int64_t>(size);
  }

  std::vector<std::string> list(std::string_view folder) override {
    // Every run lists its days and Delta logs, and fs::directory_iterator would build a whole path for each name.
    const std::unique_ptr<DIR, int (*)(DIR*)> entries(opendir(path(folder).c_str()), closedir);
    std::vector<std::string> names;
    while (entries) {
      errno = 0;
      const dirent* entry = readdir(entries.get());  // NOLINT(concurrency-mt-unsafe): the stream is this thread's own
      if (entry == nullptr) break;
      if (const std::string_view name = &entry->d_name[0]; name != "." && name != "..") names.emplace_back(name);
    }
    if (const int failed = errno; failed != 0 && failed != ENOENT && failed != ENOTDIR)
      throw io_error("list", path(folder), {failed, std::generic_category()});
    return names;
  }

  std::vector<Storage::Entry> walk(std::string_view folder) override {
    std::vector<Storage::Entry> files;
    for (const auto& bare : list(folder)) {
      const auto name = fmt::format("{}/{}", folder, bare);
      if (const auto bytes = size(name)) {
        files.emplace_back(name, *bytes);
      } else {
        files.append_range(walk(name));
      }
    }
    return files;
  }

  File open(std::string_view name) override { return {path(name), File::Mode::read}; }
  File open_cached(std::string_view name) override { return open(name); }
  Storage::Loan lend(std::string_view name) override { return std::make_shared<const Path>(path(name)); }
  bool refresh(std::string_view /*name*/) override { return false; }

  File create(std::string_view name, File::Mode mode) override { return {with_folder(name), mode}; }
  void finish(std::string_view name) override { sync_folder_of(name); }

  void move(std::string_view from, std::string_view to) override {
    with_retries([&] {
      std::error_code failed;
      fs::rename(path(from), with_folder(to), failed);
      if (failed) throw io_error("move", path(from), failed);
    });
  }

  void put(std::string_view name, std::string_view bytes) override {
    replace_file(with_folder(name), bytes);
    sync_folder_of(name);
  }

  bool put_new(std::string_view name, std::string_view bytes) override {
    const File file(with_folder(name).parent_path(), File::Mode::scratch);
    file.write(0, bytes);
    file.sync();
    if (!file.try_link(path(name))) return false;
    sync_folder_of(name);
    return true;
  }

  void remove(std::string_view name) override {
    std::error_code failed;
    fs::remove_all(path(name), failed);
    if (failed && failed != std::errc::no_such_file_or_directory) throw io_error("remove", path(name), failed);
  }

  void sync_folder_of(std::string_view name) override {
    Path folder = path(name).parent_path();
    File(folder, File::Mode::read).sync();
    // A folder that exists may have been made by a process that died before it synced, so each is synced once.
    const std::scoped_lock lock(mutex_);
    if (durable_folders_.size() > 10'000) durable_folders_.clear();  // a server makes new ones every day
    for (; folder != root_.parent_path() && !durable_folders_.contains(folder); folder = folder.parent_path()) {
      File(folder.parent_path(), File::Mode::read).sync();
      durable_folders_.insert(folder);
    }
  }

  [[nodiscard]] std::size_t concurrency() const override { return 1; }

 private:
  [[nodiscard]] Path path(std::string_view name) const { return root_ / name; }

  // The path of a name, once its folder exists.
  Path with_folder(std::string_view name) {
    Path full = path(name);
    if (make_folder(full.parent_path())) {
      const std::scoped_lock lock(mutex_);
      durable_folders_.erase(full.parent_path());
    }
    return full;
  }

  Path root_;
  std::mutex mutex_;
  std::set<Path> durable_folders_;
};

}  // namespace

std::unique_ptr<Backend> disk_backend(Path root) { return std::make_unique<DiskBackend>(std::move(root)); }

}  // namespace headwater
