#include "live/live.h"

#include "catalog/counters.h"
#include "db/database.h"
#include "db/redis.h"

namespace headwater {

Live::Live(Database& catalog, std::shared_ptr<Redis> redis)
    : catalog_(catalog),
      redis_(std::move(redis)),
      own_budgets_(swap_store_in(catalog)),
      pooled_budgets_(redis_ ? swap_store_in(*redis_) : nullptr),
      seen_links_(redis_ ? seen_links_in(*redis_) : std::make_unique<SeenLinks>()),
      own_statistics_(statistics_in(catalog)) {}

const std::string& Live::store_id() {
  std::call_once(identified_, [this] {
    store_id_ = std::to_string(catalog_.read([](Connection& db) { return catalog::counter(db, "store_id"); }));
    redis_statistics_ = statistics_in(*redis_, store_id_, *own_statistics_);
  });
  return store_id_;
}

Statistics& Live::statistics() {
  if (!redis_) return *own_statistics_;
  store_id();
  return *redis_statistics_;
}

std::optional<std::string> Live::redis_fault() {
  try {
    if (redis_) redis_->run({"PING"});
    return {};
  } catch (const Error& error) {
    return fmt::format("{}; budgets are not shared with other stores meanwhile; {}", error.what(), error.hint());
  }
}

}  // namespace headwater
