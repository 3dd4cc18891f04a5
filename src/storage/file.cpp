#include "storage/file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <functional>

namespace headwater {
namespace {

int open_flags(File::Mode mode) {
  switch (mode) {
    case File::Mode::read: return O_RDONLY;
    case File::Mode::update: return O_RDWR | O_CREAT;
    case File::Mode::replace: return O_RDWR | O_CREAT | O_TRUNC;
    case File::Mode::scratch: return O_RDWR | O_TMPFILE;
  }
  std::unreachable();
}

bool set_lock(int descriptor, std::int64_t offset, short type) {
  struct flock range{.l_type = type, .l_whence = SEEK_SET, .l_start = offset, .l_len = 1, .l_pid = 0};
  return fcntl(descriptor, F_OFD_SETLK, &range) == 0;
}

}  // namespace

Error io_error(std::string_view action, const Path& path, std::error_code cause) {
  const bool full = cause == std::errc::no_space_on_device || cause.value() == EDQUOT;
  const bool passing = full || cause == std::errc::io_error || cause == std::errc::too_many_files_open;
  const Error error(passing ? ErrorKind::transient : ErrorKind::terminal, "cannot {} {}: {}", action, path.string(),
                    cause.message());
  if (full) return error.with_hint("free some space and run again; nothing that was committed is lost");
  return error.with_hint(passing ? "check the disk, then run again" : "check the path and its permissions");
}

File::File(Path path, Mode mode)
    : path_(std::move(path)), descriptor_(open(path_.c_str(), open_flags(mode) | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) throw failure("open");
}

File::File(File&& other) noexcept : path_(std::move(other.path_)), descriptor_(std::exchange(other.descriptor_, -1)) {}

File::~File() {
  if (descriptor_ >= 0) close(descriptor_);
}

Error File::failure(std::string_view action) const { return io_error(action, path_, {errno, std::generic_category()}); }

std::int64_t File::size() const {
  struct stat status{};
  if (fstat(descriptor_, &status) != 0) throw failure("examine");
  return status.st_size;
}

void File::read(std::int64_t offset, std::span<char> into) const {
  while (!into.empty()) {
    const auto count = pread(descriptor_, into.data(), into.size(), offset);
    if (count < 0) throw failure("read");
    if (count == 0) throw Error(ErrorKind::damaged, "{} ends before byte {}", path_.string(), offset + into.size());
    into = into.subspan(count);
    offset += count;
  }
}

Bytes File::read(std::int64_t offset, std::int64_t size) const {
  std::string bytes = Bytes::buffer(size);
  read(offset, bytes);
  return Bytes(std::move(bytes));
}

Bytes File::map(std::int64_t offset, std::int64_t size) const {
  // Touching a mapped byte that the file lacks would kill the process.
  if (offset + size > this->size())
    throw Error(ErrorKind::damaged, "{} ends before byte {}", path_.string(), offset + size);
  if (size == 0) return {};
  const auto lead = offset % sysconf(_SC_PAGESIZE);
  const std::size_t length = lead + size + Bytes::padding;
  // The file is laid over blank pages, which give the padding where the file ends.
  void* start = mmap(nullptr, length, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) throw failure("map");
  const std::shared_ptr<void> owner(start, [length](void* address) { munmap(address, length); });
  if (mmap(start, lead + size, PROT_READ, MAP_PRIVATE | MAP_FIXED, descriptor_, offset - lead) == MAP_FAILED) {
    throw failure("map");
  }
  return {owner, {static_cast<const char*>(start) + lead, static_cast<std::size_t>(size)}};
}

void File::write(std::int64_t offset, std::string_view bytes) const {
  while (!bytes.empty()) {
    const auto count = pwrite(descriptor_, bytes.data(), bytes.size(), offset);
    if (count < 0) throw failure("write");
    bytes.remove_prefix(count);
    offset += count;
  }
}

void File::write(std::int64_t offset, const Body& body) const {
  body.each_chunk([&](std::string_view chunk) {
    write(offset, chunk);
    offset += std::ssize(chunk);
  });
}

void File::sync() const {
  if (fdatasync(descriptor_) != 0) throw failure("sync");
}

void File::uncache() const { posix_fadvise(descriptor_, 0, 0, POSIX_FADV_DONTNEED); }

bool File::try_link(const Path& name) const {
  const auto self = fmt::format("/proc/self/fd/{}", descriptor_);
  if (linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0) return true;
  if (errno != EEXIST) throw io_error("create", name, {errno, std::generic_category()});
  return false;
}

bool File::try_lock(std::int64_t offset, bool shared) const {
  if (set_lock(descriptor_, offset, shared ? F_RDLCK : F_WRLCK)) return true;
  if (errno != EAGAIN && errno != EACCES) throw failure("lock");
  return false;
}

void File::unlock(std::int64_t offset) const { set_lock(descriptor_, offset, F_UNLCK); }

Bytes read_file(const Path& path) {
  const File file(path, File::Mode::read);
  return file.read(0, file.size());
}

bool make_folder(const Path& folder) {
  std::error_code failed;
  const bool made = std::filesystem::create_directories(folder, failed);
  if (failed) throw io_error("create", folder, failed);
  return made;
}

void replace_file(const Path& path, std::string_view bytes) {
  const Path aside = path.parent_path() / fmt::format(".{}.{}.tmp", path.filename().string(), gettid());
  const File file(aside, File::Mode::replace);
  file.write(0, bytes);
  file.sync();
  std::error_code failed;
  std::filesystem::rename(aside, path, failed);
  if (failed) throw io_error("replace", path, failed);
  File(absolute(path).parent_path(), File::Mode::read).sync();
}

void FileBody::each_chunk(const std::function<void(std::string_view)>& visit) const {
  constexpr std::int64_t chunk_size = 1 << 20;
  std::string chunk = Bytes::buffer(std::min(chunk_size, size_));
  for (std::int64_t done = 0; done < size_; done += chunk_size) {
    chunk.resize(std::min(chunk_size, size_ - done));
    read(done, chunk);
    visit(chunk);
  }
}

}  // namespace headwater
