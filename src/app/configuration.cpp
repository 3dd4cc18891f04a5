#include "app/configuration.h"

#include <set>

#include "base/environment.h"
#include "base/offline.h"
#include "base/strings.h"
#include "config/dotenv.h"
#include "db/redis.h"
#include "formats/text.h"

namespace headwater {
namespace {

using std::string;

Surroundings surroundings_of(SettingsFolder& folder) {
  const auto dotenv = std::make_shared<const std::map<string, string>>(
      folder.has(".env") ? parse_dotenv(folder.read(".env")) : std::map<string, string>());
  const auto variable = [dotenv](const string& name) -> std::optional<string> {
    if (auto value = environment_variable(name)) return value;
    return dotenv->contains(name) ? std::optional(dotenv->at(name)) : std::nullopt;
  };
  return {variable, [&folder](const string& path) { return folder.read(path); }};
}

std::optional<Url> read_base_url(Settings& settings) {
  const auto text = settings.text("base_url");
  if (!text) return {};
  auto url = Url::parse(*text);
  if (!url || url->target != "/")
    throw settings.problem("base_url", R"(must be a scheme and a host alone, such as "http://127.0.0.1:8080")");
  return url;
}

// Whether `rate` lets through more, in the long run or in one burst, than `limit`.
bool exceeds(const Rate& rate, const Rate& limit) {
  return rate.window <= limit.window && rate.window * 60 > limit.window &&
         rate.count * limit.window > limit.count * rate.window;
}

// The provider's published limits hold beside the user's, except towards a server on this machine.
std::vector<Rate> choose_rates(Settings& settings, const std::optional<std::vector<string>>& written,
                               const Endpoint& endpoint) {
  const bool local = endpoint.base_url && is_loopback(endpoint.base_url->host);
  const auto limits = local && written ? std::vector<Rate>() : endpoint.service.published_limits;
  const bool off = written && written->size() == 1 && equal_ignoring_case(trim(written->front()), "off");
  if (written && written->empty()) throw settings.problem("rate", R"(is empty; write "off" for no limit)");
  auto rates = written ? std::vector<Rate>() : endpoint.service.default_rates;
  for (const auto& text : off ? std::vector<string>() : written.value_or(std::vector<string>())) {
    const auto rate = parse_rate(text);
    if (!rate)
      throw settings.problem("rate", fmt::format(R"(must be like "5/s", "100/h" or "off", not {})", excerpt(text)));
    rates.push_back(*rate);
  }
  for (const auto& limit : limits) {
    if (written && (off || std::ranges::any_of(rates, [&](const Rate& rate) { return exceeds(rate, limit); }))) {
      throw settings.problem("rate", "is above the provider's published limit of " + format_rate(limit));
    }
  }
  rates.append_range(limits);
  return rates;
}

struct Shared {
  const Configuration& configuration;
  string contact;
  std::set<string> names{};  // of the sources so far
};

std::optional<Instant> read_instant(Settings& settings, std::string_view key) {
  const auto text = settings.text(key);
  if (text && !parse_instant(*text)) throw settings.problem(key, R"(must be a time such as "2024-01-31T09:00:00Z")");
  return text.and_then(parse_instant);
}

Source read_source(const string& name, Settings settings, const Shared& shared) {
  Source source{.name = name};
  const auto provider = settings.text("provider");
  try {
    source.provider = &provider_named(shared.configuration.providers, provider.value_or(name));
  } catch (const Error& error) {
    throw settings.problem("provider", fmt::format("{}: {}", provider ? "is wrong" : "is not set", error.what()))
        .with_hint(error.hint());
  }
  source.enabled = settings.flag("enabled").value_or(true);
  source.every = settings.duration("every").value_or(source.provider->every);
  source.start = settings.date("start");
  source.created_at = read_instant(settings, "created_at");
  source.updated_at = read_instant(settings, "updated_at");
  source.retention = {settings.duration("keep_raw"), settings.duration("keep_rows"), settings.size("max_raw_size")};
  Endpoint& endpoint = source.endpoint;
  endpoint.contact = shared.contact;
  endpoint.is_confined = settings.flag("confined").value_or(false);
  endpoint.allow_hosts = shared.configuration.allow_hosts;
  endpoint.base_url = read_base_url(settings);
  endpoint.timeout = settings.duration("timeout").value_or(endpoint.timeout);
  const auto max_body = settings.size("max_body");
  const auto rates = settings.texts("rate");

  settings.take_digest();
  auto [service, jobs, for_consumers] = source.provider->open({name, settings, shared.configuration.calendar});
  source.settings = settings.take_digest();
  settings.finish();
  source.jobs = std::move(jobs);
  source.for_consumers = for_consumers;
  endpoint.max_body = max_body.value_or(service.max_body);
  endpoint.service = std::move(service);
  endpoint.rates = choose_rates(settings, rates, endpoint);
  return source;
}

std::vector<Source> read_sources(Settings& file, Shared& shared) {
  std::vector<Source> sources;
  auto all = file.table("sources");
  for (const auto& name : all ? all->keys() : std::vector<string>()) {
    if (!is_good_source_name(name))
      throw all->problem(name, "cannot name a source").with_hint("use no slash, and do not begin with . _ or -");
    if (!shared.names.insert(name).second) throw all->problem(name, "names a source that another file has too");
    if (auto settings = all->table(name)) sources.push_back(read_source(name, *settings, shared));
  }
  file.finish();
  return sources;
}

std::shared_ptr<Redis> read_redis(Settings& settings) {
  const auto url = settings.text("redis");
  try {
    return url ? std::make_shared<Redis>(*url) : nullptr;
  } catch (const Error& error) {
    throw settings.problem("redis", error.what()).with_hint(error.hint());
  }
}

FailureHook read_failure_hook(Settings& settings) {
  const auto words = settings.texts("on_failure");
  if (!words) return {};
  const bool is_address = !words->empty() && words->front().contains("://");
  const auto webhook = is_address && words->size() == 1 ? Url::parse(words->front()) : std::nullopt;
  if (webhook) return {.webhook = webhook};
  if (!is_address && !words->empty() && !words->front().empty() && (words->size() > 1 || !words->front().contains(' ')))
    return {.command = *words};
  throw settings.problem("on_failure", "must be a webhook's address, or a command as a list of words")
      .with_hint(R"(write ["notify-send", "Headwater"]; no shell reads it)");
}

std::vector<string> read_allow_hosts(Settings& settings) {
  auto hosts = settings.texts("allow_hosts").value_or(std::vector<string>());
  for (auto& host : hosts) {
    const bool is_bare_ipv6 = std::ranges::count(host, ':') > 1 && !host.contains('[');
    const auto url =
        Url::parse(fmt::format("http://{}{}{}", is_bare_ipv6 ? "[" : "", trim(host), is_bare_ipv6 ? "]" : ""));
    if (!url || url->target != "/" || host.contains('*'))
      throw settings.problem("allow_hosts",
                             R"(must list hosts such as "news.internal" or "10.0.0.5:8080", not )" + excerpt(host));
    host = url->origin.substr(url->origin.find("//") + 2);
  }
  return hosts;
}

MarketCalendar read_calendar(Settings& settings) {
  std::map<Date, string> closures;
  auto table = settings.table("market_closures");
  for (const auto& key : table ? table->keys() : std::vector<string>()) {
    const auto day = parse_date(key);
    if (!day) throw table->problem(key, R"(is not a date; write 2031-03-05 = "the reason")");
    closures[*day] = table->text(key).value_or("");
  }
  return MarketCalendar(std::move(closures));
}

}  // namespace

bool is_good_source_name(const string& name) {
  return !name.empty() && name.size() <= 400 && display_width(name) <= 200 && printable(name) == name &&
         trim(name) == name && name.find_first_of("/\\") == string::npos &&
         !std::string_view("._-").contains(name.front());
}

const Provider& provider_named(const std::vector<Provider>& providers, std::string_view name) {
  const auto found =
      std::ranges::find_if(providers, [&](const Provider& one) { return equal_ignoring_case(one.name, name); });
  if (found != providers.end()) return *found;
  const auto names = providers | std::views::transform(&Provider::name) | std::ranges::to<std::vector<string>>();
  throw Error(ErrorKind::usage, "there is no provider {}", excerpt(name)).with_hint(suggest(name, names));
}

Configuration load_configuration(SettingsFolder folder, const std::vector<Provider>& providers) {
  Configuration configuration{std::move(folder), providers};
  const Surroundings surroundings = surroundings_of(configuration.folder);
  const auto parse = [&](const string& name) {
    return Settings::parse(configuration.folder.read(name), name, surroundings);
  };

  Settings settings = parse(string(settings_name));
  configuration.places = read_places(settings, configuration.folder.path, providers);
  configuration.redis = read_redis(settings);
  configuration.store_settings = settings.take_digest();
  configuration.token = trim(surroundings.variable("HEADWATER_TOKEN").value_or(""));
  configuration.on_failure = read_failure_hook(settings);
  configuration.allow_hosts = read_allow_hosts(settings);
  configuration.calendar = read_calendar(settings);
  Shared shared{configuration, string(trim(settings.text("contact").value_or("")))};
  if (printable(shared.contact) != shared.contact) throw settings.problem("contact", "must be one line of plain text");
  configuration.sources = read_sources(settings, shared);
  for (const auto& name : configuration.folder.source_files()) {
    Settings more = parse(name);
    for (Source& source : read_sources(more, shared)) {
      source.file = name;
      source.enabled = source.enabled && !source.is_removed();
      configuration.sources.push_back(std::move(source));
    }
  }
  return configuration;
}

}  // namespace headwater
