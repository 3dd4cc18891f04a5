#include "storage/cache.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <span>
#include <tuple>
#include <vector>

#include "base/hash.h"
#include "base/interrupt.h"

namespace headwater {
namespace {

namespace fs = std::filesystem;

// The kernel searches a file's locks one by one, so names share bytes. That only spares a few more files.
constexpr std::int64_t slots = 16'384, tally_slot = slots;

std::int64_t slot_of(const Path& path) {
  const std::string start = path.filename().string().substr(0, 4);
  std::int64_t number = 0;
  std::from_chars(start.data(), start.data() + start.size(), number, 16);
  return number % slots;
}

Path lock_file(const Path& folder) {
  make_folder(folder);
  return folder.string() + ".locks";
}

std::int64_t size_or_zero(const Path& path) {
  std::error_code gone;
  const auto size = fs::file_size(path, gone);
  return gone ? 0 : static_cast<std::int64_t>(size);
}

void move_file(const Path& from, const Path& to) {
  std::error_code failed;
  fs::rename(from, to, failed);
  if (failed) throw io_error("move", from, failed);
}

// Instead of any file of that name, all at once.
void link_as(const File& nameless, const Path& path) {
  for (int serial = 0;; ++serial) {
    const Path aside = fmt::format("{}.{}", path.string(), serial);  // the same pin covers it
    if (nameless.try_link(aside)) return move_file(aside, path);
  }
}

}  // namespace

Cache::Cache(Path folder, std::int64_t limit)
    : folder_(std::move(folder)),
      limit_(limit),
      pinning_(lock_file(folder_), File::Mode::update),
      evicting_(lock_file(folder_), File::Mode::update) {}

Cache::Pin Cache::pin(std::string_view key) {
  auto path = std::make_shared<const Path>(folder_ / (quick_digest(key) + Path(key).extension().string()));
  const auto slot = slot_of(*path);
  const std::scoped_lock lock(mutex_);
  while (!pins_.contains(slot) && !pinning_.try_lock(slot, true)) Interrupt().sleep(1ms);
  ++pins_[slot];
  return {path.get(), [this, slot, path](const Path* /*unused*/) { unpin(slot); }};
}

void Cache::unpin(std::int64_t slot) {
  const std::scoped_lock lock(mutex_);
  if (--pins_[slot] > 0) return;
  pins_.erase(slot);
  pinning_.unlock(slot);
}

bool Cache::touch(const Path& path) { return utimensat(AT_FDCWD, path.c_str(), nullptr, 0) == 0 || fs::exists(path); }

void Cache::keep(const File& file, const Path& path) {
  if (file.size() <= limit_) file.sync();  // SQL trusts what it finds here, after a power cut too
  admit(path, file.size(), [&] { std::ignore = file.try_link(path); });
}

void Cache::replace(const File& file, const Path& path) {
  file.sync();
  admit(path, file.size(), [&] { link_as(file, path); });
}

void Cache::rename(const Path& from, const Path& to) {
  if (!admit(to, size_or_zero(from), [&] { move_file(from, to); })) drop(from);
}

bool Cache::admit(const Path& path, std::int64_t size, const std::function<void()>& put) {
  const std::scoped_lock lock(admitting_);
  while (!evicting_.try_lock(tally_slot)) Interrupt().sleep(1ms);
  const std::shared_ptr<void> unlock(nullptr, [this](void* /*unused*/) { evicting_.unlock(tally_slot); });

  const std::int64_t growth = size - size_or_zero(path);
  std::int64_t held = limit_;
  const std::span tally(reinterpret_cast<char*>(&held), sizeof held);
  if (evicting_.size() > 0) evicting_.read(0, tally);
  if (size <= limit_ && held + growth > limit_) held = trim(limit_ - std::max(growth, limit_ / 16));
  const bool fits = growth <= 0 || held + growth <= limit_;
  if (fits) held += growth;
  evicting_.write(0, std::string_view(tally));
  fits ? put() : drop(path);
  return fits;
}

void Cache::drop(const Path& path) { unlink(path.c_str()); }

std::int64_t Cache::trim(std::int64_t target) {
  std::vector<std::tuple<fs::file_time_type, std::int64_t, Path>> files;
  std::int64_t total = 0;
  for (const auto& entry : fs::directory_iterator(folder_)) {
    std::error_code gone;
    total += std::get<1>(files.emplace_back(entry.last_write_time(gone), size_or_zero(entry), entry));
  }
  std::ranges::sort(files);
  for (const auto& [used_at, size, path] : files) {
    if (total <= target) break;
    if (!evicting_.try_lock(slot_of(path))) continue;
    drop(path);
    evicting_.unlock(slot_of(path));
    total -= size;
  }
  return total;
}

}  // namespace headwater
