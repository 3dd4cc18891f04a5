#include "providers/g2b/api.h"

#include "base/strings.h"

namespace headwater::g2b {
namespace {

constexpr int success = 0, no_data = 3, too_wide = 7;

Record read_envelope(const Reply& reply, const std::function<void(const Record&)>& visit = {}) {
  return read_records(reply.body->bytes(), {"items", "item"}, visit);
}

// The names and messages move from field to field; the number does not.
int code_of(const Record& envelope) {
  const auto code = envelope.get("returnReasonCode").or_else([&] { return envelope.get("resultCode"); });
  if (const auto number = code.and_then(parse_number<int>)) return *number;
  throw Error(ErrorKind::unparsable, "it has no result code");
}

Verdict judge_code(const Record& envelope, const Reply& reply) {
  using enum Verdict::Action;
  const int code = code_of(envelope);
  const auto said = [&](std::string_view meaning) {
    const auto message = envelope.get("resultMsg").or_else([&] { return envelope.get("returnAuthMsg"); });
    return fmt::format("G2B code {:02}, {}: {}", code, excerpt(message.value_or(""), 200), meaning);
  };
  switch (code) {
    case success:
    case no_data:
    case too_wide: return judge_by_status(reply);
    case 1:
    case 2:
    case 4:
    case 5: return {retry, said("the service has a fault")};
    case 12: return {pause, said("there is no such service; check `notices_path`, `notices_suffix` and `awards_path`")};
    case 20: return {pause, said("the key is not approved for this service; apply for both notices and awards")};
    case 22: return {pause, said("the day's allowance is used up"), seoul().next_midnight(reply.time)};
    case 23: return {retry, said("too many requests a second"), reply.time + 2s};
    case 29:
    case 32: return {pause, said("the key may not be used from this address")};
    case 30:
    case 31: return {pause, said("the key is unknown or has expired; check `api_key`")};
    default: return {fail, said("the request was refused")};
  }
}

}  // namespace

Verdict judge(const Reply& reply) {
  if (!reply.body) return judge_by_status(reply);
  try {
    return judge_code(read_envelope(reply), reply);
  } catch (const Error& error) {
    if (!reply.ok()) return judge_by_status(reply);
    return {Verdict::Action::retry, fmt::format("G2B's reply cannot be read: {}", error.what())};
  }
}

Page read_page(const Reply& reply, const std::function<void(const Record&)>& visit) {
  const Record envelope = read_envelope(reply, visit);
  if (const int code = code_of(envelope); code != success) return {.too_wide = code == too_wide};
  const auto total = envelope.get("totalCount").and_then(parse_number<>);
  if (!total) throw Error(ErrorKind::unparsable, "the reply has no totalCount");
  return {.total = *total, .size = envelope.get("numOfRows").and_then(parse_number<>).value_or(0)};
}

}  // namespace headwater::g2b
