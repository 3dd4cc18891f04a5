#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/quantities.h"
#include "base/secret.h"
#include "job/capture.h"

namespace headwater {

// What to do with a reply.
struct Verdict {
  enum class Action : std::uint8_t {
    deliver,  // hand it to the job
    retry,    // a passing fault
    fail,     // terminal for this task
    pause,    // spend no more requests on this source
  };
  Action action = Action::deliver;
  std::string reason{};
  // No request goes out before this, from anyone who shares the budget. A pause is lifted then, or else by the user.
  std::optional<Instant> until{};
  // Of a retry: if every attempt ends with this set, the quota is taken to be spent, and the source pauses until then.
  std::optional<Instant> spent_if_lasting{};
};

// By status alone: 2xx is delivered; 408, 429 and 5xx are retried, after any Retry-After; 401 pauses; the rest fails.
Verdict judge_by_status(const Reply& reply);

// A text at the top of a refusal's JSON. Empty if the body is something else, such as a proxy's page of HTML.
std::string words_of(const Reply& refusal, std::string_view field);

struct Credential {
  enum class In : std::uint8_t { header, query };
  In place = In::header;
  std::string name;
  Secret secret;
};

// All that fetching needs to know of a provider.
struct Service {
  std::string account;                   // sources with the same account share one request budget
  std::vector<Rate> default_rates{};     // what we keep to unless `rate` is set
  std::vector<Rate> published_limits{};  // what `rate` may not exceed
  std::vector<Credential> credentials{};
  std::int64_t max_body = 64 * megabyte;  // unless `max_body` is set
  bool needs_contact = false;             // sends nothing unless `contact` is set
  std::string site{};                     // the address that the user chose, if it is no provider's own
  std::function<Verdict(const Reply&)> judge = judge_by_status;
};

}  // namespace headwater
