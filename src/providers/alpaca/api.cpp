#include "providers/alpaca/api.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/strings.h"
#include "formats/json_reader.h"

namespace headwater::alpaca {
namespace {

std::string message_of(const Reply& reply) { return words_of(reply, "message"); }

std::optional<std::string> refused_symbol(const Reply& reply) {
  constexpr Text opening = "invalid symbol: ";
  const auto message = reply.status == 400 ? message_of(reply) : "";
  return message.starts_with(opening) ? std::optional(message.substr(opening.size())) : std::nullopt;
}

// The header is by Alpaca's clock, and can name the present second.
std::optional<Instant> limit_resets_at(const Reply& reply) {
  const auto reset = find_param(reply.headers, "x-ratelimit-reset").and_then(parse_number<std::uint32_t>);
  if (!reset) return {};
  return std::clamp<Instant>(Instant(std::chrono::seconds(*reset)), reply.time + 1s, reply.time + 1min);
}

// Empty on the last page. Alpaca writes the token last, so the end of a page is tried first, to parse the rest once.
std::string next_token(const Reply& page) {
  constexpr std::size_t tail = 1024;
  const Bytes body = page.body->bytes();
  const Text text = body.view();
  const auto at = text.find(R"("next_page_token")", text.size() - std::min(text.size(), tail));
  std::string token;
  read_json(at == Text::npos ? body : Bytes("{" + std::string(text.substr(at))),
            [&](JsonDocument& reply) { token = json_text(reply["next_page_token"]).value_or(""); });
  return token;
}

}  // namespace

Verdict judge(const Reply& reply) {
  using enum Verdict::Action;
  if (reply.ok()) {
    const bool spent = find_param(reply.headers, "x-ratelimit-remaining") == "0";
    return {.until = spent ? limit_resets_at(reply) : std::nullopt};
  }
  const auto message = message_of(reply);
  const auto reason = fmt::format("HTTP {}{}", reply.status, message.empty() ? "" : ": " + excerpt(message, 200));
  if (refused_symbol(reply) || (reply.status == 400 && find_param(reply.request.query, "page_token"))) return {};
  if (message.contains("querying recent")) return {retry, reason + "; check this machine's clock, and `plan`"};
  if (reply.status == 401 || reply.status == 403) {
    // Keys that are good for data are refused by the trading host of the other kind of account.
    if (!reply.request.url.starts_with(data_host)) return {fail, reason + "; check the keys, and `account`"};
    return {pause, reason + "; check `key_id`, `secret`, and that the plan has this `feed`"};
  }
  const Verdict usual = judge_by_status(reply);
  return {usual.action, reason, reply.status == 429 && !usual.until ? limit_resets_at(reply) : usual.until};
}

std::vector<Task> in_batches(std::vector<Unit> units, std::size_t size) {
  std::ranges::sort(units, {}, &Unit::key);
  std::vector<Task> tasks;
  for (auto batch : units | std::views::as_rvalue | std::views::chunk(size)) {
    tasks.push_back({batch | std::ranges::to<std::vector>()});
  }
  return tasks;
}

std::vector<Reply> fetch_pages(const Request& request, std::span<const Unit> units, Session& session) {
  auto symbols = units | std::views::transform(symbol_of) | std::ranges::to<std::vector>();
  std::vector<Reply> replies;
  std::vector<std::string> tokens;
  bool restarted = false;
  while (units.empty() || !symbols.empty()) {
    Request next = request;
    if (!symbols.empty()) next.query.emplace_back("symbols", fmt::to_string(fmt::join(symbols, ",")));
    if (!tokens.empty()) next.query.emplace_back("page_token", tokens.back());
    const Reply reply = session.get(next);
    if (reply.ok()) {
      replies.push_back(reply);
      auto token = next_token(reply);
      if (token.empty()) break;
      if (std::ranges::contains(tokens, token)) throw Error(ErrorKind::unparsable, "the pages run in a circle");
      tokens.push_back(std::move(token));
      continue;
    }
    // A token holds only for the query that gave it, so either refusal starts the walk over.
    std::erase_if(replies, std::mem_fn(&Reply::ok));
    if (const auto refused = refused_symbol(reply); refused && std::erase(symbols, *refused) > 0) {
      replies.push_back(reply);
    } else if (tokens.empty() || std::exchange(restarted, true)) {
      throw Error(ErrorKind::unparsable, "the walk through the pages was refused: {}", excerpt(message_of(reply), 200));
    }
    tokens.clear();
  }
  return replies;
}

void settle_refusals(const Capture& capture, Sink& sink) {
  for (const Reply& reply : capture.replies) {
    const auto symbol = refused_symbol(reply);
    if (!symbol) continue;
    const auto unit = std::ranges::find(capture.task.units, *symbol, symbol_of);
    if (unit == capture.task.units.end()) continue;
    sink.settle(*unit, Outcome::failed,
                fmt::format("Alpaca says \"invalid symbol: {}\"; it spells suffixes as in BRK.B and ABR.PRA", *symbol));
  }
}

}  // namespace headwater::alpaca
