#include "providers/dart/api.h"

#include "base/strings.h"
#include "formats/zip.h"

namespace headwater::dart {
namespace {

Verdict judge_status(const Record& envelope, Instant time) {
  using enum Verdict::Action;
  const Text status = envelope.get("status").value_or("");
  const auto said = [&](Text meaning) {
    return fmt::format("DART status {}, {}: {}", status, excerpt(envelope.get("message").value_or(""), 200), meaning);
  };
  if (status.empty()) return {retry, "DART's reply has no status"};
  if (status == "000" || status == "013" || status == "014") return {};
  if (status == "010") return {pause, said("the key is unknown; check `api_key`")};
  if (status == "011") return {pause, said("the key is suspended")};
  if (status == "012") return {pause, said("the key may not be used from this address")};
  if (status == "901") return {pause, said("the account has lapsed")};
  if (status == "020") return {pause, said("the day's allowance is used up"), seoul().next_midnight(time)};
  if (status == "800" || status == "900") return {retry, said("the service is down")};
  return {fail, said("the request was refused")};
}

}  // namespace

Request call(std::string_view name, Params query) {
  return {fmt::format("https://opendart.fss.or.kr/api/{}", name), std::move(query)};
}

Verdict judge(const Reply& reply) {
  if (!reply.ok()) return judge_by_status(reply);
  if (ZipArchive::begins(*reply.body)) return {};
  try {
    return judge_status(read_list(reply), reply.time);
  } catch (const Error& error) {
    return {Verdict::Action::retry, fmt::format("DART's reply cannot be read: {}", error.what())};
  }
}

Record read_list(const Reply& reply, const std::function<void(const Record&)>& visit) {
  return read_records(reply.body->bytes(), {"list"}, visit);
}

}  // namespace headwater::dart
