#include "fetch/fetcher.h"

#include <curl/curl.h>

#include "base/retry.h"
#include "base/strings.h"
#include "base/version.h"
#include "catalog/counters.h"
#include "catalog/sources.h"
#include "raw/pack.h"

namespace headwater {
namespace {

constexpr int most_redirects = 5;
constexpr const char* robots_role = "robots";

Url parse_url(const std::string& text) {
  if (auto url = Url::parse(text)) return *std::move(url);
  throw Error(ErrorKind::terminal, "{} is not an http or https address", excerpt(text.substr(0, text.find('?')), 200));
}

bool has_parameter(const Url& url, const std::string& name, const std::string& holding) {
  return std::ranges::any_of(
      split(std::string_view(url.target).substr(url.target.find('?') + 1), '&'), [&](auto parameter) {
        return parameter.starts_with(percent_encode(name) + "=") && parameter.contains(percent_encode(holding));
      });
}

// A site on the open web, and not a provider's API.
bool is_shared_host(const Request& request) { return !request.home.empty() || request.untrusted; }

// Each goes back byte for byte. A date in the future would earn a 304 until then.
Params validators_of(const Reply& held) {
  Params headers;
  if (const auto tag = find_param(held.headers, "etag")) headers.emplace_back("If-None-Match", *tag);
  const std::string modified(find_param(held.headers, "last-modified").value_or(""));
  const auto seconds = std::chrono::seconds(curl_getdate(modified.c_str(), nullptr));
  if (seconds > 0s && Instant(seconds) <= held.time + 1min) headers.emplace_back("If-Modified-Since", modified);
  return headers;
}

// RFC 9111, 4.3.4: a 304 renews the validators that it has, and the rest stays as it was.
void take_over(Reply& unchanged, const Reply& held) {
  unchanged.body = held.body;
  std::erase_if(unchanged.headers, [](const auto& header) { return header.first == "content-type"; });
  for (const auto* name : {"content-type", "etag", "last-modified"}) {
    const auto value = find_param(held.headers, name);
    if (value && !find_param(unchanged.headers, name)) unchanged.headers.emplace_back(name, *value);
  }
}

}  // namespace

Fetcher::Fetcher(const Context& context)
    : context_(context), budget_(context_.budgets, context.endpoint.service.account, context.endpoint.rates) {
  for (const auto& credential : context.endpoint.service.credentials)
    secrets_.append_range(credential.secret.spellings());
}

HttpClient Fetcher::make_client() const { return {context_.store.files().root(), secrets_, context_.interrupt}; }

void Fetcher::spend(Budget& budget, ErrorKind if_spent) {
  for (;;) {
    context_.interrupt.check();
    const Instant asked = wall_clock();
    const auto refusal = budget.try_spend(asked);
    // A grant that was held up is counted too early, and could crowd the requests after it.
    if (const Instant now = wall_clock(); !refusal && now - asked > 10ms) budget.redate(asked, now);
    if (!refusal) return;
    const Duration wait = refusal->until - wall_clock();
    if (wait > longest_wait + 2s && !context_.wait) {
      throw Error(if_spent, "{}; it resets at {}", refusal->reason, format_second(refusal->until + 1s))
          .with_hint("run again then, or give --wait");
    }
    context_.interrupt.sleep(std::min(wait, longest_wait));
  }
}

HttpRequest Fetcher::prepare(Url url, const Request& request, bool with_credentials) const {
  const Endpoint& endpoint = context_.endpoint;
  if (endpoint.service.needs_contact && endpoint.contact.empty()) {
    throw Error(ErrorKind::usage, "{} refuses requests that name no contact", endpoint.service.account)
        .with_hint(R"(put contact = "Your Organisation you@example.com" at the top of headwater.toml)");
  }
  Params headers{{"User-Agent", std::string(trim(fmt::format("{} headwater/{}", endpoint.contact, version())))}};
  for (const auto& [place, name, secret] :
       with_credentials ? endpoint.service.credentials : std::vector<Credential>()) {
    if (place == Credential::In::header) {
      headers.emplace_back(name, secret.reveal());
    } else if (!has_parameter(url, name, secret.reveal())) {  // a redirect may have kept it
      url.target = Request{url.target, {{name, secret.reveal()}}}.full_url();
    }
  }
  return {std::move(url), std::move(headers), endpoint.timeout, std::max(endpoint.max_body, request.max_body)};
}

bool Fetcher::may_be_private(const Request& request, const Url& url) const {
  if (url.is_among(context_.endpoint.allow_hosts)) return true;
  if (context_.endpoint.is_confined) return false;
  if (!request.untrusted) return true;
  const auto home = context_.endpoint.base_url.or_else([&] { return Url::parse(request.home); });
  return home && equal_ignoring_case(home->host, url.host);
}

Budget host_budget(BudgetStores stores, const Url& url) {
  return {std::move(stores), "host:" + to_lower(url.origin), {}};
}

// Read once a run. One that is missing allows everything, and one that cannot be had allows nothing for now.
Robots Fetcher::robots_of(HttpClient& http, const Request& request, const Url& url) {
  const std::scoped_lock lock(reading_robots_);
  if (!robots_.contains(url.origin)) {
    const Request asked{
        .url = url.origin + "/robots.txt", .role = robots_role, .untrusted = true, .home = request.home};
    try {
      const Reply reply = get(http, Errand{asked, parse_url(asked.url)}, "").reply;
      const Bytes text = reply.ok() ? reply.body->bytes() : Bytes();
      robots_.emplace(url.origin, Robots(text.view()));
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::transient) throw;
      robots_.emplace(url.origin, error.within(asked.url));
    }
  }
  if (const auto* error = std::get_if<Error>(&robots_.at(url.origin))) throw Error(*error);
  return std::get<Robots>(robots_.at(url.origin));
}

// Returns why the page may not be asked for, if it may not.
std::optional<std::string> Fetcher::wait_for_host(HttpClient& http, const Request& request, const Url& url) {
  // A stranger's host that keeps us waiting fails its own pages, and does not end the run.
  Budget hold = host_budget(context_.budgets, url);
  spend(hold, request.untrusted ? ErrorKind::transient : ErrorKind::postponed);
  if (!request.untrusted || request.role == robots_role) return {};
  const Robots robots = robots_of(http, request, url);
  if (!robots.allows(url.target)) return fmt::format("{}/robots.txt does not allow it", url.origin);
  if (context_.endpoint.rates.empty()) return {};
  Budget pace(context_.budgets, "pages:" + to_lower(url.origin), {{1, std::max<Duration>(robots.crawl_delay(), 1s)}});
  spend(pace, ErrorKind::transient);
  return {};
}

// Credentials go only to the origin that was asked for, wherever it redirects, and never where a stranger points.
Fetcher::Arrival Fetcher::send(HttpClient& http, const Errand& errand) {
  const Request& request = errand.request;
  for (Arrival arrival{.url = errand.first};; ++arrival.redirects) {
    const Url& url = arrival.url;
    HttpRequest prepared = prepare(url, request, url.origin == errand.first.origin && !request.untrusted);
    prepared.public_only = !may_be_private(request, url);
    if (errand.held) prepared.headers.append_range(validators_of(*errand.held));
    if (auto refusal = is_shared_host(request) ? wait_for_host(http, request, url) : std::nullopt) {
      arrival.answer = {.error = *std::move(refusal), .refused = true};
      return arrival;
    }
    {
      const std::scoped_lock lock(spending_);
      spend(budget_, ErrorKind::postponed);
    }
    arrival.answer = http.send(prepared);
    if (arrival.answer.refused) return arrival;
    ++requests_;
    const int status = arrival.answer.status;
    unanswered_ = status == 0 ? unanswered_ + 1 : 0;
    const auto next = Url::parse(arrival.answer.redirect);
    const bool downgrade = next && url.origin.starts_with("https") && !next->origin.starts_with("https");
    if (!next || (downgrade && !request.untrusted) || arrival.redirects == most_redirects) return arrival;
    arrival.all_permanent = arrival.all_permanent && (status == 301 || status == 308);
    arrival.url = *next;
  }
}

// Stamps what came back, and keeps its body.
std::pair<Fetcher::Fetched, FetchRecord> Fetcher::take(const Errand& errand, const Arrival& arrival) {
  const HttpReply& answer = arrival.answer;
  const Instant stamp = context_.store.catalog().write_relaxed(catalog::next_stamp);
  Reply reply{errand.request, answer.status, answer.headers, stamp, "", answer.body};
  if (answer.refused) {
    reply.refusal = answer.error;
    reply.body = std::make_shared<MemoryBody>(Bytes());
  }
  if (answer.status == 304 && errand.held) take_over(reply, *errand.held);
  if (arrival.redirects > 0) {
    // Like the request's, it is the provider's own address whatever `base_url` is.
    const auto& url = arrival.url;
    reply.final_url =
        (url.origin == errand.first.origin ? parse_url(errand.request.url).origin : url.origin) + url.target;
    mask(reply.final_url, secrets_);
    reply.moved = arrival.all_permanent;
  }
  FetchRecord fetch{.id = stamp,
                    .of = context_.run.of,
                    .run_id = context_.run.id,
                    .request = reply.request,
                    .status = reply.status,
                    .headers = reply.headers,
                    .final_url = reply.final_url,
                    .refusal = reply.refusal,
                    .moved = reply.moved};
  if (reply.body) {
    fetch.body = context_.raw.keep(reply.body, utc_date(stamp));
    reply.sha256 = fetch.body->sha256;
    reply.body = stored_body(context_.store.files(), *fetch.body, reply.body);
  }
  return {Fetched{std::move(reply)}, std::move(fetch)};
}

Verdict Fetcher::judge(const HttpReply& answer, const Reply& reply) const {
  if (answer.refused) return {reply.request.untrusted ? Verdict::Action::deliver : Verdict::Action::fail, answer.error};
  if (answer.status == 0) return {Verdict::Action::retry, answer.error};
  if (reply.request.role == robots_role) {
    const Verdict verdict = judge_by_status(reply);
    return verdict.action == Verdict::Action::retry ? verdict : Verdict{};
  }
  return answer.oversized ? judge_by_status(reply) : context_.endpoint.service.judge(reply);
}

void Fetcher::pause_source(const Verdict& verdict) const {
  const auto& source = context_.run.of.source;
  const Pause pause{verdict.reason, verdict.until.value_or(never)};
  context_.store.catalog().write([&](Connection& db) { catalog::set_pause(db, source, pause); });
  throw paused_error(source, pause);
}

Fetcher::Fetched Fetcher::get(HttpClient& http, const Request& request, const std::string& task,
                              const std::optional<Reply>& held) {
  Url first = parse_url(request.full_url());
  if (const auto& base = context_.endpoint.base_url) first = {base->origin, base->host, first.target};
  return get(http, Errand{request, first, held}, task);
}

Fetcher::Fetched Fetcher::get(HttpClient& http, const Errand& errand, const std::string& task) {
  using enum Verdict::Action;
  const Request& request = errand.request;
  for (int retries = 0, signs_of_quota = 0;; ++retries) {
    const Arrival arrival = send(http, errand);
    const HttpReply& answer = arrival.answer;
    auto [fetched, fetch] = take(errand, arrival);
    Verdict verdict = judge(answer, fetched.reply);
    if (verdict.spent_if_lasting && ++signs_of_quota > most_retries)
      verdict = {pause, "the allowance seems used up, as every retry met " + verdict.reason, verdict.spent_if_lasting};
    if (verdict.action == deliver && answer.oversized) {
      verdict.reason = fmt::format("the body is over the limit of {} (max_body); only its start was kept",
                                   format_size(std::max(context_.endpoint.max_body, request.max_body)));
      fetched.flaw = {ErrorKind::oversized, verdict.reason};
    }
    fetch.error = verdict.reason;
    if (verdict.action == deliver && !fetched.flaw) fetch.task = task;
    context_.raw.append(fetch);

    if (verdict.action == fail) throw Error(ErrorKind::terminal, "{}", verdict.reason);
    // The wait is for all who share the budget. The stamp runs ahead of the clock if that has stepped back.
    if (verdict.until) {
      const Instant until = wall_clock() + std::max<Duration>(*verdict.until - fetch.id, 100ms);
      if (!request.untrusted) budget_.hold_until(until);
      if (is_shared_host(request)) host_budget(context_.budgets, arrival.url).hold_until(until);
    }
    if (verdict.action == deliver) return fetched;  // a good reply can also say that the quota is spent
    if (verdict.action == pause) pause_source(verdict);
    if (retries == most_retries) throw Error(ErrorKind::transient, "{}, after {} retries", verdict.reason, retries);
    if (!verdict.until) context_.interrupt.sleep(backoff(retries));
  }
}

}  // namespace headwater
