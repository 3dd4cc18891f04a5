// The provider that docs/adding-a-provider.md builds, and the program with it added.
#include "app/registry.h"
#include "cli/program.h"
#include "formats/records.h"

namespace headwater::fx {
namespace {

const TableOf daily{
    {.name = "fx_rates",
     .about = "What one unit of a base currency cost in others, at each day's fixing.",
     .partitioning = by_year("date"),
     .dated_by = "date"},
    key<Text>("base", "such as USD", Shape::repeating),
    key<Date>("date", "the day of the fixing"),
    key<Text>("quote", "such as KRW", Shape::repeating),
    column<Decimal38>("rate", "units of `quote`"),
    available_at("16:00 UTC on that date"),
};

Instant fixing(Date day) { return day + 16h; }

class RatesFetch final : public Job {
 public:
  explicit RatesFetch(std::vector<std::string> bases) : bases_(std::move(bases)) {}

  [[nodiscard]] Info info() const override {
    return {.name = "fx_rates_fetch", .parser_version = 1, .tables = {&daily}};
  }

  void plan(Planner& planner) const override {
    for (const auto& base : bases_) {
      for (Date day = planner.days().first; day <= planner.days().last; day += one_day) {
        Unit unit{.key = base, .days = Days{day, day}, .opens = fixing(day), .due = fixing(day) + 1h};
        unit.final_at = fixing(day) + 2 * one_day;
        if (std::chrono::weekday(day).iso_encoding() > 5) unit.excuse = Excuse{.reason = "no fixing at weekends"};
        planner.want(unit);
      }
    }
  }

  std::vector<Reply> fetch(const Task& task, Session& session) const override {
    const Unit& unit = task.units.front();
    return {
        session.get({"https://fx.example/v1/rates", {{"base", unit.key}, {"date", format_date(unit.first_day())}}})};
  }

  void parse(const Capture& capture, std::size_t /*part*/, Sink& sink) const override {
    const Unit& unit = capture.task.units.front();
    const Reply& reply = capture.replies.front();
    if (!reply.ok()) return sink.settle(unit, Outcome::unavailable, "there are no rates for this day");

    const Date day = unit.first_day();
    auto rows = sink.rows(daily);
    const Record envelope = read_records(reply.body->bytes(), {"rates"}, [&](const Record& row) {
      rows.add(unit.key, day, row.require("quote"), parse_decimal<Decimal38>(row.require("rate")), fixing(day));
    });
    if (envelope.date({"date"}) != day) throw Error(ErrorKind::unparsable, "the reply is not for {}", format_date(day));
    sink.complete(daily, Box(daily, {{"base", unit.key}, {"date", day}}));
  }

 private:
  std::vector<std::string> bases_;
};

// A day that has no rates is an answer, and not a fault of the request.
Verdict judge(const Reply& reply) { return reply.status == 404 ? Verdict{} : judge_by_status(reply); }

Connector open(const SourceContext& source) {
  auto bases = source.settings.choices("bases", {"USD", "EUR"}).value_or(std::vector<std::string>{"USD"});
  return {.service = {.account = "fx",
                      .published_limits = {{10, 1s}},
                      .credentials = {{Credential::In::header, "X-Api-Key", source.settings.secret("api_key")}},
                      .judge = judge},
          .jobs = {std::make_shared<RatesFetch>(std::move(bases))}};
}

constexpr std::string_view example = R"(# Daily exchange rates.
api_key = "${FX_API_KEY}"
# bases = ["USD", "EUR"]   # default: USD
)";

Provider provider() { return {.name = "fx", .example = example, .every = 1h, .tables = {&daily}, .open = open}; }

}  // namespace
}  // namespace headwater::fx

int main(int count, char** arguments) {
  auto providers = headwater::built_in_providers();
  providers.push_back(headwater::fx::provider());
  return headwater::run_program({arguments, static_cast<std::size_t>(count)}, providers);
}
