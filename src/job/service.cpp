#include "job/service.h"

#include <fmt/format.h>

#include <ctime>

#include "base/strings.h"
#include "formats/json_reader.h"

namespace headwater {
namespace {

// RFC 9110, 10.2.3: a number of seconds, or an HTTP date.
std::optional<Instant> retry_after(const Reply& reply) {
  const auto header = find_param(reply.headers, "retry-after");
  if (!header) return {};
  if (const auto seconds = parse_number<std::uint32_t>(*header)) return reply.time + std::chrono::seconds(*seconds);
  std::tm parts{};
  if (strptime(std::string(*header).c_str(), "%a, %d %b %Y %T GMT", &parts) == nullptr) return {};
  return Instant(std::chrono::seconds(timegm(&parts)));
}

}  // namespace

Verdict judge_by_status(const Reply& reply) {
  using enum Verdict::Action;
  const int status = reply.status;
  if (status / 100 == 2) return {};
  const auto reason = fmt::format("HTTP {}", status);
  if (status == 408 || status == 429 || status >= 500) return {retry, reason, retry_after(reply)};
  if (status == 401) return {pause, reason + ": the provider refused our credentials"};
  return {fail, reason};
}

std::string words_of(const Reply& refusal, std::string_view field) {
  std::string words;
  try {
    if (!refusal.body) return {};
    read_json(refusal.body->bytes(), [&](JsonDocument& body) { words = json_text_or_empty(body[field]); });
  } catch (const Error& error) {
    if (!error.blames_payload()) throw;
  }
  return words;
}

}  // namespace headwater
