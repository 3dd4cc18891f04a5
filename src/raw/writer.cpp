#include "raw/writer.h"

#include "base/hash.h"
#include "base/retry.h"
#include "catalog/counters.h"
#include "catalog/raw_index.h"
#include "raw/adoption.h"
#include "raw/pack.h"

namespace headwater {
namespace {

bool is_torn(const File& sidecar) {
  char last = '\n';
  if (sidecar.size() > 0) sidecar.read(sidecar.size() - 1, {&last, 1});
  return last != '\n';
}

}  // namespace

struct RawWriter::Log {
  LogName name;
  std::optional<File> pack{};     // a segment has none until its first body
  std::optional<File> sidecar{};  // on disk, where a log grows
  std::int64_t pack_size = pack ? pack->size() : 0, sidecar_size = sidecar ? sidecar->size() : 0;
  std::string unwritten{};
};

RawWriter::RawWriter(const Store& store, std::string source) : store_(store), source_(std::move(source)) {}
RawWriter::~RawWriter() = default;

RawWriter::Log& RawWriter::log_of(Date day) {
  if (const auto open = logs_.find(day); open != logs_.end()) return *open->second;
  return *logs_.emplace(day, store_.files().is_remote() ? begin_segment(day) : take_free_log(day)).first->second;
}

// Writers take the first log of the day that is free, so a day has as many as ever ran at once, and one more for each
// crash in mid-line.
std::shared_ptr<RawWriter::Log> RawWriter::take_free_log(Date day) const {
  for (int slot = 0;; ++slot) {
    const LogName name{source_, day, fmt::format("w{}", slot)};
    File sidecar = store_.files().create(name.sidecar(), File::Mode::update);
    if (!sidecar.try_lock() || is_torn(sidecar)) continue;
    File pack = store_.files().create(name.pack(), File::Mode::update);
    store_.files().sync_folder_of(name.pack());
    register_log(store_, name);
    return std::make_shared<Log>(name, std::move(pack), std::move(sidecar));
  }
}

// An object on S3 cannot grow, so each flush closes a segment. The stamp is what no other machine has.
std::shared_ptr<RawWriter::Log> RawWriter::begin_segment(Date day) {
  if (!series_.contains(day)) series_[day] = {store_.catalog().write(catalog::next_stamp), 0};
  auto& [stamp, serial] = series_[day];
  return std::make_shared<Log>(LogName::segment(source_, day, stamp, serial++));
}

std::optional<RawObject> RawWriter::find_held(const std::string& sha256) {
  const std::scoped_lock lock(mutex_);
  if (const auto ours = unindexed_.find(sha256); ours != unindexed_.end()) return ours->second;
  return store_.catalog().read([&](Connection& db) { return catalog::find_object(db, source_, sha256); });
}

RawObject RawWriter::keep(const std::shared_ptr<const Body>& body, Date day, bool even_if_held) {
  const auto hash = sha256(*body);
  if (auto held = even_if_held ? std::nullopt : find_held(hash)) return *std::move(held);
  const PackedBody packed = pack_body(body, store_.files());

  const std::scoped_lock lock(mutex_);
  if (const auto ours = unindexed_.find(hash); ours != unindexed_.end()) return ours->second;
  Log& log = log_of(day);
  const RawObject object{hash, body->size(), log.name.pack(), log.pack_size, packed.bytes->size(), packed.codec};
  const File& pack = log.pack ? *log.pack : log.pack.emplace(store_.files().create(object.pack, File::Mode::replace));
  with_retries([&] { pack.write(object.offset, *packed.bytes); });
  log.pack_size += object.stored_size;
  return unindexed_[hash] = object;
}

void RawWriter::append(Date day, const Json& record) {
  const auto line = to_line(record);
  const std::scoped_lock lock(mutex_);
  log_of(day).unwritten += line;
}

void RawWriter::write_lines(Log& log, std::string_view lines) const {
  if (!log.sidecar) {
    register_log(store_, log.name);
    store_.files().put(log.name.sidecar(), lines);
    index_segment(store_, log.name, lines);
    return;
  }
  with_retries([&] { log.sidecar->write(log.sidecar_size, lines); });
  log.sidecar_size += std::ssize(lines);
  log.sidecar->sync();
  index_log(store_, log.name, *log.sidecar);
}

void RawWriter::flush() {
  const std::scoped_lock flushing(flushing_);
  if (failure_) std::rethrow_exception(failure_);
  const bool closing = store_.files().is_remote();
  std::vector<std::pair<std::shared_ptr<Log>, std::string>> work;
  {
    const std::scoped_lock lock(mutex_);
    if (std::ranges::all_of(logs_, [](const auto& open) { return open.second->unwritten.empty(); })) return;
    for (auto& [day, log] : logs_) {
      if (closing || !log->unwritten.empty()) work.emplace_back(log, std::exchange(log->unwritten, {}));
    }
    if (closing) logs_.clear();
  }
  try {
    for (const auto& [log, lines] : work) {
      if (!log->pack) continue;
      log->pack->sync();
      log->pack->uncache();
      if (closing) store_.files().finish(log->name.pack());
    }
    for (const auto& [log, lines] : work) write_lines(*log, lines);
  } catch (...) {
    failure_ = std::current_exception();
    throw;
  }
  const std::scoped_lock lock(mutex_);
  store_.catalog().read([&](Connection& db) {
    std::erase_if(unindexed_,
                  [&](const auto& entry) { return catalog::find_object(db, source_, entry.first).has_value(); });
  });
}

}  // namespace headwater
