#include "derived/companies/tables.h"

#include <fmt/ranges.h>

#include "base/strings.h"
#include "derived/companies/load.h"

namespace headwater {
namespace {

using Inputs = ComputedTable::Inputs;

Maybe<Date> unless_open(Date day) {
  return day == all_days.first || day == all_days.last ? std::nullopt : std::optional(day);
}

ComputedTable companies() {
  const auto compute = [](const Inputs& inputs, auto rows) {
    const Directory directory = load_directory(inputs.workspace, inputs.clocks);
    for (const Company& one : directory.companies()) {
      // A supplier that DART has is listed once, as DART's.
      const bool is_second = one.id.starts_with("biz:") &&
                             directory.resolve_supplier(one.name, one.business_no, all_days.last).rule == "business_no";
      if (is_second) continue;
      rows.add(one.id, unless_empty(one.name), unless_empty(one.english_name), unless_empty(one.stock_code),
               unless_empty(one.business_no));
    }
  };
  return computed_table("companies", "DART's companies, the SEC's filers, and the winners of tenders.", "", compute,
                        key<Text>("company_id", "dart:00126380, sec:320193, or biz: and a business number"),
                        column<Maybe<Text>>("name", "the latest"), column<Maybe<Text>>("english_name", "the latest"),
                        column<Maybe<Text>>("stock_code", "of an SEC filer, its first ticker"),
                        column<Maybe<Text>>("business_no", "ten digits, where known"));
}

ComputedTable aliases() {
  const auto compute = [](const Inputs& inputs, auto rows) {
    const Directory directory = load_directory(inputs.workspace, inputs.clocks);
    for (const CompanyName& name : directory.names()) {
      const bool is_alias = name.basis == CompanyName::Basis::alias;
      if (!is_alias && !name.is_former()) continue;
      rows.add(name.text, directory.companies()[name.company].id,
               fmt::format("{}{}", is_alias ? "" : "former_", name_of(name.basis)), name_of(name.scope),
               unless_open(name.held.first), unless_open(name.held.last));
    }
  };
  return computed_table("company_aliases", "The names that people gave to companies, and their former names.", "",
                        compute, key<Text>("alias", "as written"), key<Text>("company_id", "whom it means"),
                        column<Text>("kind", "alias, former_name or former_english_name"),
                        column<Text>("scope", "all, news or records"),
                        column<Maybe<Date>>("valid_from", "the first day on which it may hold"),
                        column<Maybe<Date>>("valid_to", "the last"));
}

constexpr auto winner_of_award =
    "coalesce(winner_name, '') as written, coalesce(winner_business_no, '') as business_no, "
    "make_timestamp(epoch_us(coalesce(registered_at, available_at)) + 9 * 3600000000)::date as won_on";

ComputedTable winners() {
  const auto compute = [](const Inputs& inputs, auto rows) {
    if (inputs.rows.empty()) return;
    const Directory directory = load_directory(inputs.workspace, inputs.clocks);
    for (const Report::Row& row : inputs.rows) {
      const auto name = row[0].get<Text>(), number = row[1].get<Text>();
      const Date day = parse_date(row[2].get<Text>()).value_or(all_days.last);
      const Resolution found = directory.resolve_supplier(name, number, day);
      const auto ids = fmt::to_string(fmt::join(found.candidates | std::views::transform(&Company::id), ","));
      rows.add(name, number, day, found.company == nullptr ? Maybe<Text>() : found.company->id,
               unless_empty(found.rule), unless_empty(ids));
    }
  };
  return computed_table("_winners", "What each winner's name and number meant on each day.",
                        fmt::format("select distinct {} from g2b_awards", winner_of_award), compute,
                        key<Text>("written", "the name"), key<Text>("business_no", "or empty"),
                        key<Date>("won_on", "in Seoul"), column<Maybe<Text>>("company_id", "null if there is none"),
                        column<Maybe<Text>>("rule", "what decided"), column<Maybe<Text>>("candidates", "a comma list"));
}

View links() {
  return {"company_links", "The company of each DART filing and G2B award, with the text as written and the rule.",
          fmt::format(R"(
    select 'g2b_awards' as source_table, record_id, nullif(written, '') as written,
           nullif(business_no, '') as business_no, company_id, rule, candidates
    from (select concat_ws('/', notice_no, notice_order, lot, rebid) as record_id, {} from g2b_awards)
    left join _winners using (written, business_no, won_on)
    union all
    select 'dart_filings', rcept_no, corp_name, null, 'dart:' || corp_code, 'corp_code', null from dart_filings)",
                      winner_of_award)};
}

}  // namespace

std::vector<Derived> company_tables() { return {companies(), aliases(), winners(), links()}; }

}  // namespace headwater
