#include "providers/alpaca/alpaca.h"

#include "base/strings.h"
#include "providers/alpaca/api.h"
#include "providers/alpaca/bars_job.h"
#include "providers/alpaca/reference_job.h"
#include "providers/alpaca/tables.h"
#include "providers/alpaca/views.h"

namespace headwater::alpaca {
namespace {

// The free plan refuses a whole request that reaches into the newest 15 minutes. One more allows for a fast clock.
constexpr Duration free_plan_delay = 16min;

std::optional<Timeframe> read_intraday(Settings& settings) {
  const auto written = settings.text("intraday");
  auto timeframe = written.and_then(Timeframe::intraday);
  if (!written || timeframe) return timeframe;
  throw settings.problem("intraday", R"(must be "1Min" to "59Min" or "1Hour" to "23Hour", not )" + excerpt(*written))
      .with_hint("leave it out to collect only daily bars");
}

Connector open(const SourceContext& source) {
  Settings& settings = source.settings;
  const Universe universe(settings);
  const auto feed = settings.choice("feed", {"sip", "iex", "otc", "boats"});
  const bool is_free = settings.choice("plan", {"free", "paid"}) == "free";
  const bool is_paper = settings.choice("account", {"paper", "live"}) == "paper";
  const auto intraday = read_intraday(settings);

  const BarOptions bars{universe, source.calendar, feed, is_free && feed != "iex" ? free_plan_delay : 0s};
  // A source with intraday bars may run every minute, which is far more often than these lists change.
  const ReferenceOptions reference{
      universe, is_paper ? "https://paper-api.alpaca.markets" : "https://api.alpaca.markets", intraday ? 1h : 0h};
  return {.service = {.account = "alpaca",
                      .published_limits = {{is_free ? 200 : 10'000, 1min}},
                      .credentials = {{Credential::In::header, "APCA-API-KEY-ID", settings.secret("key_id")},
                                      {Credential::In::header, "APCA-API-SECRET-KEY", settings.secret("secret")}},
                      .judge = judge},
          .jobs = {reference_job(reference), daily_bars_job(bars), intraday_bars_job(bars, intraday)}};
}

constexpr std::string_view example = R"(# Alpaca's stock bars and corporate actions. A free paper account has keys.
key_id = "${APCA_API_KEY_ID}"
secret = "${APCA_API_SECRET_KEY}"
symbols = ["AAPL", "BRK.B"]   # or "all", or symbols_file = "universe.csv"
# start = 2024-01-01          # default: 30 days before the first run
# feed = "sip"                # all exchanges; "iex" is one of them
# intraday = "1Min"           # default: daily bars only
# plan = "free"               # "paid" reads the newest 15 minutes, and makes 10,000 calls a minute
# account = "paper"           # "live" for the keys of a live account
)";

}  // namespace

Provider provider() {
  return {.name = "alpaca",
          .example = example,
          .every = 1h,
          .tables = {&daily_bars, &intraday_bars, &assets, &corporate_actions},
          .views = views(),
          .open = open};
}

}  // namespace headwater::alpaca
