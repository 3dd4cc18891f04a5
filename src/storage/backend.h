#pragma once

#include "storage/storage.h"

namespace headwater {

// What differs between a disk and S3. storage.h has the contract, and tests/storage/ holds both to it.
class Backend {
 public:
  virtual ~Backend() = default;

  [[nodiscard]] virtual std::string address() const = 0;
  [[nodiscard]] virtual bool exists(std::string_view name) = 0;
  [[nodiscard]] virtual std::optional<std::int64_t> size(std::string_view name) = 0;
  // These two are in any order.
  [[nodiscard]] virtual std::vector<std::string> list(std::string_view folder) = 0;
  [[nodiscard]] virtual std::vector<Storage::Entry> walk(std::string_view folder) = 0;

  [[nodiscard]] virtual File open(std::string_view name) = 0;
  [[nodiscard]] virtual File open_cached(std::string_view name) = 0;
  [[nodiscard]] virtual Storage::Loan lend(std::string_view name) = 0;  // null if there is no room for it
  virtual bool refresh(std::string_view name) = 0;

  [[nodiscard]] virtual File create(std::string_view name, File::Mode mode) = 0;
  virtual void finish(std::string_view name) = 0;
  virtual void move(std::string_view from, std::string_view to) = 0;
  virtual void put(std::string_view name, std::string_view bytes) = 0;
  [[nodiscard]] virtual bool put_new(std::string_view name, std::string_view bytes) = 0;
  virtual void remove(std::string_view name) = 0;
  virtual void sync_folder_of(std::string_view name) = 0;

  // How many calls are worth having under way at once.
  [[nodiscard]] virtual std::size_t concurrency() const = 0;
};

std::unique_ptr<Backend> disk_backend(Path root);
std::unique_ptr<Backend> s3_backend(const Path& local, const Remote& remote);

}  // namespace headwater
