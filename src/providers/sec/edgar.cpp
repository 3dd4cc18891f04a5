#include "providers/sec/edgar.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/strings.h"
#include "formats/text.h"

namespace headwater::sec {
namespace {

// A block lasts ten minutes, and a request before its end makes it longer.
constexpr Duration block = 11min;

// The title, in lower case, if the body is a web page.
Maybe<std::string> page_title(Text start) {
  const auto text = to_lower(trim(start));
  if (!text.starts_with("<!doctype html") && !text.starts_with("<html")) return {};
  const auto from = std::min(text.find("<title"), text.size());
  return text.substr(from, text.find("</title", from) - from);
}

Verdict judge(const Reply& reply) {
  using enum Verdict::Action;
  const auto start = reply.body ? reply.body->start(8 * kilobyte) : "";
  const auto title = page_title(start);
  Verdict usual = judge_by_status(reply);
  const Instant unblocked = std::max(reply.time + block, usual.until.value_or(Instant()));

  if (title && title->contains("undeclared automated tool")) {
    return {pause, "the SEC takes us for an undeclared robot: set `contact` to your organisation and its e-mail"};
  }
  if (title && title->contains("request rate threshold exceeded")) {
    return {pause, "the SEC has blocked this address for too many requests, its other programs' included", unblocked};
  }
  if (reply.status == 404 || (reply.status == 403 && start.contains("<Code>AccessDenied</Code>"))) return {};
  if (reply.status == 403) return {pause, "HTTP 403: the SEC refuses this address and gives no reason", unblocked};
  if (!reply.ok()) return usual;

  if (start.empty()) return {retry, "the body is empty"};
  const bool is_data = std::ranges::any_of(std::array{".txt", ".json", ".idx", ".zip"},
                                           [&](Text ending) { return reply.request.url.ends_with(ending); });
  return title && is_data ? Verdict{retry, "a web page came in place of the file"} : Verdict{};
}

}  // namespace

// Clients have been blocked just under the published limit, so the default is half of it.
Service edgar_service() {
  return {.account = "sec",
          .default_rates = {{5, 1s}},
          .published_limits = {{10, 1s}},
          .max_body = gigabyte,
          .needs_contact = true,
          .judge = judge};
}

Maybe<Integer> parse_cik(Text text) {
  if (text.starts_with("CIK")) text.remove_prefix(3);
  const auto cik = text.size() <= 10 ? parse_number(text) : std::nullopt;
  return cik > 0 ? cik : std::nullopt;
}

bool is_accession(Text text) {
  if (text.size() != 20) return false;
  std::uint8_t digits = 0;
  for (std::size_t i = 0; i < 16; ++i) digits += is_digit(text[i]) ? 1 : 0;  // one vector instruction
  return digits == 14 && text[10] == '-' && text[13] == '-' && std::ranges::all_of(text.substr(16), is_digit);
}

Text checked_accession(Maybe<Text> text) {
  const Text id = text.value_or("");
  if (is_accession(id)) return id;
  throw Error(ErrorKind::missing_identifier, "{} is not an accession number", excerpt(id));
}

Date checked_date(Text text, Text field) {
  if (const auto date = parse_date(text)) return *date;
  throw Error(ErrorKind::unparsable, "{} is {}, which is not a date", field, excerpt(text));
}

Instant end_of_filing_day(Date day) {
  struct Known {
    Date day = Date::min();
    Instant end{};
  };
  thread_local std::vector<Known> recent(16'384);
  Known& known = recent[static_cast<std::size_t>(to_day_number(day)) % 16'384];
  if (known.day != day) known = {day, new_york().end_of(day)};
  return known.end;
}

std::string opening_of(const Body& file) {
  const Bytes text = decode_text(Bytes(file.start(64 * kilobyte)), "UTF-8");
  return std::string(trim(text.view()));
}

}  // namespace headwater::sec
