#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "catalog/store.h"
#include "fetch/fetcher.h"
#include "job/provider.h"

namespace headwater {

class Live;

// Each is unlimited unless set.
struct Retention {
  std::optional<Duration> keep_raw{}, keep_rows{};
  std::optional<std::int64_t> max_raw_size{};

  bool operator==(const Retention&) const = default;
  [[nodiscard]] bool is_set() const { return keep_raw || keep_rows || max_raw_size; }
};

// One configured use of a provider.
struct Source {
  std::string name;
  const Provider* provider = nullptr;
  bool enabled = true;
  Duration every{};
  std::optional<Date> start{};
  Retention retention{};
  Endpoint endpoint{};
  std::vector<std::shared_ptr<const Job>> jobs{};
  std::string settings{};  // a digest of the provider's own settings, which its parsers may read
  std::string file{};      // in sources.d/; empty for a source of headwater.toml
  std::optional<Instant> created_at{}, updated_at{};  // as that file says
  bool for_consumers = true;

  // Its data stays, and so do its settings, out of sight.
  [[nodiscard]] bool is_removed() const { return file.ends_with(".removed"); }

  [[nodiscard]] const Job* find_job(std::string_view job) const;
  // Rows older than this are not kept.
  [[nodiscard]] std::optional<Instant> floor() const;
};

// One job of one source.
struct Work {
  const Source& source;
  const Job& job;
  Job::Info info = job.info();
  JobId id{source.name, info.name};
};

struct Progress {
  std::string_view job;
  std::int64_t tasks_done = 0, tasks = 0, requests = 0, bytes = 0;
};

// How a command hears of work under way. Calls come from the command's own thread.
class Observer {
 public:
  virtual ~Observer() = default;
  virtual void began(const RunRecord& /*run*/) {}
  virtual void progress(const Progress& /*so_far*/) {}
  virtual void notice(std::string_view /*text*/) {}
};

// All that a command works with.
struct Workspace {
  const Store& store;
  Live& live;
  const std::vector<Source>& sources;
  const std::vector<const Table*>& tables;  // of every provider
  const Interrupt& interrupt;
  Observer& observer;
  std::set<std::string> left_out_of_postgres{};
  std::optional<std::int64_t> min_free_space{};

  [[nodiscard]] Database& catalog() const { return store.catalog(); }
  [[nodiscard]] const Storage& files() const { return store.files(); }

  // Throws a usage error if raw holds work of a source or job that the settings no longer have.
  [[nodiscard]] Work work(const JobId& id) const;
  [[nodiscard]] const Table& table(std::string_view name) const;

  [[nodiscard]] Budget budget_of(const Source& source) const;
  // Why the source may not fetch now, be it a recorded pause or a disk that is nearly full.
  [[nodiscard]] std::optional<Error> pause_of(const Source& source) const;
  [[nodiscard]] std::optional<Error> disk_pause() const;
};

}  // namespace headwater
