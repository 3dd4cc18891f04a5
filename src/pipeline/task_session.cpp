#include "pipeline/task_session.h"

#include "raw/reader.h"

namespace headwater {

std::vector<Reply> stored_replies(const Workspace& workspace, const JobId& job, const std::string& key) {
  return workspace.catalog().read([&](Connection& db) -> std::vector<Reply> {
    for (Maybe<Instant> id = never; (id = catalog::last_capture_of_key(db, job, key, *id));) {
      const auto is_good = [](const FoldRecord& fold) {
        return !fold.flaw && fold.rows.written() + fold.rows.unchanged > 0;
      };
      const auto record = catalog::find_capture(db, *id);
      if (record && !record->kept && std::ranges::any_of(catalog::folds_of(db, *id), is_good)) {
        return load_capture(db, workspace.files(), record->seal).replies;
      }
    }
    return {};
  });
}

TaskSession::TaskSession(const Run& run, Fetcher& fetcher, HttpClient& http, const Task& task,
                         std::vector<FetchRecord> journal, std::int64_t most_in_memory)
    : run_(run),
      fetcher_(fetcher),
      http_(http),
      task_(task),
      digest_(digest_of(task)),
      journal_(journal.begin(), journal.end()),
      most_in_memory_(most_in_memory) {}

Reply TaskSession::get(const Request& request) {
  const Workspace& workspace = run_.workspace();
  // By position, not by URL: a walk that starts over must not be given its first page, and that page's dead token,
  // again.
  if (!journal_.empty() && journal_.front().request == request) {
    received_.push_back(
        workspace.catalog().read([&](Connection& db) { return load_reply(db, workspace.files(), journal_.front()); }));
    journal_.pop_front();
    last_fetch_ = received_.back().time;
    return received_.back();
  }
  journal_.clear();

  auto [reply, flaw] =
      fetcher_.get(http_, request, digest_, request.conditional ? last_reply_to(request) : std::nullopt);
  received_.push_back(reply);
  last_fetch_ = reply.time;
  if (flaw) throw Error(flaw->cause, "{}", flaw->detail);
  // A long walk's bodies wait in raw, not in memory.
  bytes_in_memory_ += reply.body->size();
  if (bytes_in_memory_ > most_in_memory_ && received_.size() > 1) received_[received_.size() - 2].body->release();
  return reply;
}

// Validators come only from a capture whose rows are in the tables, so a 304 never stands for data that was lost. The
// first poll of a day sends none, which heals a server that would answer 304 for ever.
std::optional<Reply> TaskSession::last_reply_to(const Request& request) {
  for (Reply& reply : stored(run_.work().id.job, task_.units.front().key)) {
    const bool same_address = reply.request == request || (reply.moved && reply.final_url == request.url);
    if (same_address && utc_date(reply.time) == utc_date(wall_clock())) return std::move(reply);
  }
  return {};
}

std::vector<Reply> TaskSession::stored(std::string_view job, std::string_view key) {
  return stored_replies(run_.workspace(), {run_.work().source.name, std::string(job)}, std::string(key));
}

std::shared_ptr<Sealed> TaskSession::fetch() {
  SealRecord seal{.of = run_.work().id, .run_id = run_.record().id, .task = task_};
  std::vector<Reply> replies;
  try {
    replies = run_.work().job.fetch(task_, *this);
  } catch (const std::exception& exception) {
    const Error error = as_error(exception, ErrorKind::unparsable);
    if (!error.blames_payload()) throw;
    seal.flaw = {error.kind(), error.what()};
    replies = received_;
  }
  for (const auto& reply : replies) seal.fetches.push_back(reply.time);
  seal.id = last_fetch_ ? *last_fetch_ : run_.workspace().catalog().write_relaxed(catalog::next_stamp);
  return std::make_shared<Sealed>(run_.work(), std::move(seal), std::move(replies));
}

}  // namespace headwater
