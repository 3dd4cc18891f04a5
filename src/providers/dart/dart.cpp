#include "providers/dart/dart.h"

#include "providers/dart/api.h"
#include "providers/dart/jobs.h"
#include "providers/dart/tables.h"

namespace headwater::dart {
namespace {

Connector open(const SourceContext& source) {
  Settings& settings = source.settings;
  const Selection selection(settings.texts("companies").value_or(std::vector<std::string>()));
  const auto quota = settings.count("daily_quota").value_or(20'000);
  // 1,000 requests in a minute get an address blocked, and users have been cut off far below that.
  return {.service = {.account = "dart",
                      .default_rates = {{100, 1min}, {5, 1s}},
                      .published_limits = {{999, 1min}, {quota, one_day, "Asia/Seoul"}},
                      .credentials = {{Credential::In::query, "crtfc_key", settings.secret("api_key")}},
                      .judge = judge},
          .jobs = {companies_sync(), filings_poll(settings.duration("recheck").value_or(30 * one_day)),
                   profiles_sync(selection), document_fetch(selection), financials_sync(selection)}};
}

constexpr std::string_view example = R"(# Korean company filings. A key is free at opendart.fss.or.kr.
api_key = "${DART_API_KEY}"
# companies = ["삼성전자", "000660"]  # whose documents and statements to fetch; the filing list is market-wide
# start = 2024-01-01                  # default: 30 days before the first run
# daily_quota = 20000                 # the requests that your key may make in a day
)";

}  // namespace

Provider provider() {
  return {.name = "dart",
          .example = example,
          .every = 30min,
          .tables = {&companies, &profiles, &filings, &documents, &financials},
          .exact_times = {{&financials, "rcept_no", "dart_filings", "available_at"}},
          .open = open};
}

}  // namespace headwater::dart
