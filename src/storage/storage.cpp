#include "storage/storage.h"

#include <algorithm>
#include <atomic>
#include <functional>
#include <future>
#include <ranges>

#include "storage/backend.h"

namespace headwater {
namespace {

// Calls `step` with each number below `count`, on up to `threads` threads. The first failure ends it.
void spread(std::size_t count, std::size_t threads, const std::function<void(std::size_t)>& step) {
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    try {
      for (auto taken = next++; taken < count; taken = next++) step(taken);
    } catch (...) {
      next = count;
      throw;
    }
  };
  std::vector<std::future<void>> others;
  while (others.size() + 1 < std::min(count, threads)) others.push_back(std::async(std::launch::async, work));
  work();
  for (auto& other : others) other.get();
}

std::int64_t total_size(const std::vector<Storage::Entry>& files) {
  return std::ranges::fold_left(files | std::views::transform(&Storage::Entry::size), 0L, std::plus());
}

}  // namespace

Storage::Storage(Path root, const Remote& remote)
    : root_(std::move(root)),
      is_remote_(!remote.url.empty()),
      cache_size_(remote.cache_size),
      backend_(is_remote_ ? s3_backend(root_, remote) : disk_backend(root_)) {}

Storage::~Storage() = default;

std::string Storage::address() const { return backend_->address(); }

Storage::Space Storage::space() const {
  const auto space = std::filesystem::space(root_);
  return {static_cast<std::int64_t>(space.capacity), static_cast<std::int64_t>(space.available)};
}

Path Storage::scratch() const {
  make_folder(root_);
  return root_;
}

bool Storage::exists(std::string_view name) const { return backend_->exists(name); }
std::optional<std::int64_t> Storage::size(std::string_view name) const { return backend_->size(name); }

std::vector<std::string> Storage::list(std::string_view folder) const {
  auto names = backend_->list(folder);
  std::ranges::sort(names);
  return names;
}

std::vector<Storage::Entry> Storage::walk(std::string_view folder) const {
  auto files = backend_->walk(folder);
  std::ranges::sort(files, {}, &Entry::name);
  return files;
}

std::int64_t Storage::size_of(std::string_view folder) const { return total_size(backend_->walk(folder)); }

File Storage::open(std::string_view name) const { return backend_->open(name); }

Bytes Storage::read(std::string_view name) const {
  const File file = open(name);
  return file.read(0, file.size());
}

File Storage::open_cached(std::string_view name) const { return backend_->open_cached(name); }

std::optional<std::vector<Storage::Loan>> Storage::lend(const std::vector<Entry>& files) const {
  std::atomic<bool> all_fit = !is_remote_ || total_size(files) <= cache_size_;
  std::vector<Loan> loans(files.size());
  spread(files.size(), backend_->concurrency(), [&](std::size_t index) {
    if (all_fit) loans[index] = backend_->lend(files[index].name);
    if (!loans[index]) all_fit = false;
  });
  return all_fit ? std::optional(std::move(loans)) : std::nullopt;
}

bool Storage::refresh(std::string_view name) const { return backend_->refresh(name); }

File Storage::create(std::string_view name, File::Mode mode) const { return backend_->create(name, mode); }
void Storage::finish(std::string_view name) const { backend_->finish(name); }
void Storage::move(std::string_view from, std::string_view to) const { backend_->move(from, to); }
void Storage::put(std::string_view name, std::string_view bytes) const { backend_->put(name, bytes); }
bool Storage::put_new(std::string_view name, std::string_view bytes) const { return backend_->put_new(name, bytes); }
void Storage::remove(std::string_view name) const { backend_->remove(name); }

void Storage::remove_each(const std::vector<std::string>& names) const {
  spread(names.size(), backend_->concurrency(), [&](std::size_t index) { remove(names[index]); });
}

void Storage::sync_folder_of(std::string_view name) const { backend_->sync_folder_of(name); }

}  // namespace headwater
