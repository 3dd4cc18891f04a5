#pragma once

#include <deque>

#include "fetch/fetcher.h"
#include "pipeline/piece.h"
#include "pipeline/run.h"

namespace headwater {

// The replies of the newest good capture of a unit. Empty if raw has none.
std::vector<Reply> stored_replies(const Workspace& workspace, const JobId& job, const std::string& key);

// Fetches one task, and seals it.
class TaskSession final : public Session {
 public:
  // `journal` holds the replies of an earlier attempt at the same task that was cut short.
  TaskSession(const Run& run, Fetcher& fetcher, HttpClient& http, const Task& task, std::vector<FetchRecord> journal,
              std::int64_t most_in_memory);

  // The seal is not yet written. Throws what `Fetcher::get` does; a fault of a payload becomes the seal's flaw.
  std::shared_ptr<Sealed> fetch();

  Reply get(const Request& request) override;
  std::vector<Reply> stored(std::string_view job, std::string_view key) override;

 private:
  std::optional<Reply> last_reply_to(const Request& request);

  const Run& run_;
  Fetcher& fetcher_;
  HttpClient& http_;
  const Task& task_;
  std::string digest_;
  std::deque<FetchRecord> journal_;
  std::vector<Reply> received_;
  std::optional<Instant> last_fetch_;
  std::int64_t most_in_memory_, bytes_in_memory_ = 0;
};

}  // namespace headwater
