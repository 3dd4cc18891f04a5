#include "db/redis.h"

#include <fcntl.h>
#include <hiredis/hiredis.h>

#include <algorithm>
#include <csignal>
#include <span>

#include "base/error.h"
#include "base/offline.h"
#include "base/strings.h"
#include "db/url_parts.h"

namespace headwater {
namespace {

using Clock = std::chrono::steady_clock;

Json to_json(const redisReply& reply) {
  switch (reply.type) {
    case REDIS_REPLY_ERROR: throw Error(ErrorKind::transient, "{}", std::string_view(reply.str, reply.len));
    case REDIS_REPLY_NIL: return {};
    case REDIS_REPLY_INTEGER: return reply.integer;
    case REDIS_REPLY_ARRAY: {
      Json list = Json::array();
      for (const redisReply* element : std::span(reply.element, reply.elements)) list.push_back(to_json(*element));
      return list;
    }
    default: return std::string(reply.str, reply.len);
  }
}

}  // namespace

Redis::Redis(const std::string& url) {
  const UrlParts parts(url, CURLU_NON_SUPPORT_SCHEME);
  const auto part = [&](CURLUPart which) { return parts.get(which, CURLU_URLDECODE); };
  const auto scheme = part(CURLUPART_SCHEME);
  const auto database = replace_all(part(CURLUPART_PATH), "/", "");
  if ((scheme != "redis" && scheme != "valkey") || !std::ranges::all_of(database, is_digit)) {
    throw Error(ErrorKind::usage, "is not a Redis address")
        .with_hint("write redis://host:6379 or redis://user:password@host:6379/0; TLS needs a tunnel");
  }
  host_ = part(CURLUPART_HOST);
  require_allowed_host(host_);
  std::erase_if(host_, [](char c) { return c == '[' || c == ']'; });
  port_ = parse_number<int>(part(CURLUPART_PORT)).value_or(6379);
  const auto user = part(CURLUPART_USER);
  if (const auto password = part(CURLUPART_PASSWORD); !password.empty())
    greeting_.push_back({"AUTH", user.empty() ? "default" : user, password});
  if (!database.empty()) greeting_.push_back({"SELECT", database});
}

void Redis::connect() {
  std::ignore = std::signal(SIGPIPE, SIG_IGN);  // hiredis would die of writing to a connection that has closed
  constexpr timeval timeout{.tv_sec = 2, .tv_usec = 0};
  redisOptions options{};
  REDIS_OPTIONS_SET_TCP(&options, host_.c_str(), port_);

  options.connect_timeout = options.command_timeout = &timeout;
  connection_.reset(redisConnectWithOptions(&options), redisFree);
  if (connection_->err != 0) throw Error(ErrorKind::transient, "{}", std::string_view(connection_->errstr));
  fcntl(connection_->fd, F_SETFD, FD_CLOEXEC);
  exchange(greeting_);
}

std::vector<Json> Redis::exchange(const std::vector<Command>& commands) {
  for (const Command& command : commands) {
    std::vector<const char*> words;
    std::vector<std::size_t> sizes;
    for (const auto& word : command) {
      words.push_back(word.data());
      sizes.push_back(word.size());
    }
    redisAppendCommandArgv(connection_.get(), static_cast<int>(words.size()), words.data(), sizes.data());
  }
  std::vector<Json> replies;
  while (replies.size() < commands.size()) {
    void* reply = nullptr;
    if (redisGetReply(connection_.get(), &reply) != REDIS_OK)
      throw Error(ErrorKind::transient, "{}", std::string_view(connection_->errstr));
    const std::unique_ptr<void, decltype(&freeReplyObject)> owner(reply, freeReplyObject);
    replies.push_back(to_json(*static_cast<redisReply*>(reply)));
  }
  return replies;
}

std::vector<Json> Redis::send(const std::vector<Command>& commands) {
  const std::scoped_lock lock(mutex_);
  // A connection that was idle may only have been closed, so a failure on it is followed by one try on a new one.
  while (Clock::now() >= next_attempt_) {
    const bool is_new = !connection_;
    try {
      if (is_new) connect();
      return exchange(commands);
    } catch (const Error& error) {
      connection_.reset();
      last_failure_ = error.what();
      if (is_new) next_attempt_ = Clock::now() + 3s;
    }
  }
  throw Error(ErrorKind::transient, "cannot use Redis: {}", last_failure_)
      .with_hint("check that it is running, and `redis` in headwater.toml");
}

Json Redis::run_together(std::vector<Command> commands) {
  commands.insert(commands.begin(), {"MULTI"});
  commands.push_back({"EXEC"});
  return send(commands).back();
}

}  // namespace headwater
