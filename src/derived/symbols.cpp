#include "derived/symbols.h"

namespace headwater {
namespace {

// A cover page lists every registered security, so it speaks until the company's next one, and at most until an annual
// report is overdue. The SEC's list speaks from the day we fetched it until it drops the ticker. Whether it has is
// asked of the current rows, since `_known_to` can lie beyond --available-by.
//
// Filers spell a suffix in many ways. One that fits no rule here, like the symbols of bonds, gives no row.
constexpr std::string_view sightings = R"(
with
covers as (
  select cik, timezone('America/New_York', available_at)::date as day, list(distinct text) as symbols
  from sec_xbrl_facts
  where taxonomy = 'dei' and concept = 'TradingSymbol' and cik is not null and text is not null group by all),
written as (
  select cik, trim(unnest(string_split_regex(array_to_string(symbols, ','), '[,;]'))) as written, day, until,
    'filing' as basis
  from (select *, least(day + 400, lead(day) over (partition by cik order by day) - 1) as until from covers)
  union all
  select cik, ticker, timezone('America/New_York', _known_from)::date,
    case when listed then date '9999-12-31' else timezone('America/New_York', _known_to)::date - 1 end, 'ticker_list'
  from sec_tickers_history
  left join (select cik, ticker, _known_from, true as listed from sec_tickers) using (cik, ticker, _known_from)),
parts as (
  select *, regexp_extract(upper(regexp_replace(written, '^([A-Z]+)(p|[Pp]r)([A-Z]?)$', '\1 PR\3')),
                           '^([A-Z]{1,5})(?:[-./ ]+([-A-Z./ ]+))?$', ['root', 'suffix']) as part
  from written where upper(written) not in ('N/A', 'N.A.', 'NONE', 'NULL', 'TRUE', 'FALSE')),
spelled as (
  select *, regexp_replace(part.suffix, '[-./ ]', '', 'g') as suffix,
    part.root || case
      when suffix = '' then ''
      when suffix in ('WS', 'WT') then '.WS'
      when regexp_full_match(suffix, 'W[ST][A-Z]') then '.WS.' || suffix[3]
      when suffix in ('U', 'UN') then '.U'
      when suffix in ('RT', 'RI') then '.RT'
      when suffix = 'WI' then '.WI'
      when regexp_full_match(suffix, 'PR?[A-Z]?') then regexp_replace(suffix, '^PR?', '.PR')
      when length(suffix) = 1 then '.' || suffix end as symbol
  from parts where part.root <> '')
select cik, symbol, written, day, until, basis from spelled where symbol is not null and until >= day)";

// A sighting ends where its symbol changes hands: at a name change, or when another company is seen with it. A day on
// which two claims meet belongs to neither. The only step back in time is to the name change that began a holding.
// What the recursion reads is materialized, since DuckDB cannot run its joins and windows again at each step.
constexpr std::string_view links = R"(
with recursive
changes as materialized (from alpaca_symbol_changes),
carried as (
  select cik, symbol, day, until, basis from symbol_sightings
  union
  select s.cik, c.new_symbol, c.day, greatest(s.until, c.day), 'name_change'
  from carried s join changes c
    on c.symbol = s.symbol and c.day > s.day and c.day - 1 <= s.until and c.since <= s.day
  where c.new_symbol is not null),
claims as (
  select symbol, day, case when count(distinct cik) = 1 then nullif(min(cik), 0) end as cik, max(until) as until,
    list(distinct basis) as bases, count(cik) = 0 as is_unclaimed_arrival
  from (from carried union all
        select case when new_symbol is not null then 0 end, symbol, day, day, 'name_change' from changes)
  group by symbol, day),
traced as (
  select symbol, day, bases, if(is_unclaimed_arrival, lead(cik) over by_day, cik) as holder,
    if(is_unclaimed_arrival, lead(day) over by_day - 1, until) as last_day
  from claims window by_day as (partition by symbol order by day)),
marked as (
  select *, holder is distinct from lag(holder) over (partition by symbol order by day) as changes_hands from traced),
cut as (
  select * replace (least(last_day, min(if(changes_hands, day, null)) over later - 1) as last_day)
  from marked window later as (partition by symbol order by day desc rows between unbounded preceding and 1 preceding)),
starts as (
  select *, changes_hands or day - 1 > max(last_day) over earlier as is_start
  from cut where holder is not null
  window earlier as (partition by symbol order by day rows between unbounded preceding and 1 preceding)),
spans as (select *, countif(is_start) over (partition by symbol order by day) as span from starts)
select holder as cik, symbol,
  replace(regexp_replace(regexp_replace(regexp_replace(symbol, '\.PR', 'p'), '\.RT$', 'r'), '\.WI$', 'w'), '.', '/')
    as finra_symbol,
  min(day) as valid_from, max(last_day) as valid_to,
  array_to_string(list_sort(list_distinct(flatten(list(bases)))), ',') as basis
from spans group by holder, symbol, span)";

constexpr std::string_view unmatched = R"(
with
linked as materialized (from security_symbols),
subjects as (
  select 'finra_symbol' as kind, v.date, v.symbol as subject, count(s.cik) = 0 as is_unmatched
  from finra_short_volume v
  left join linked s on s.finra_symbol = v.symbol and v.date between s.valid_from and s.valid_to group by all
  union all
  select 'alpaca_symbol', b.date, b.symbol, count(s.cik) = 0
  from alpaca_daily_bars b
  left join linked s on s.symbol = b.symbol and b.date between s.valid_from and s.valid_to group by all
  union all
  select '8-K_filer', f.filing_date, f.cik::text, count(s.cik) = 0
  from (select cik, filing_date, form from sec_filings union select cik, filing_date, form from sec_index_entries
        union select cik, filing_date, form from sec_filing_headers) f
  left join linked s on s.cik = f.cik and f.filing_date between s.valid_from and s.valid_to
  where f.form = '8-K' group by all)
select kind, date, count(*) as total, count(*) filter (is_unmatched) as unmatched, unmatched / total as unmatched_share
from subjects group by kind, date)";

}  // namespace

std::vector<View> symbol_views() {
  return {{"symbol_sightings", "Each time that a filing or the SEC's list gave a company's symbol.",
           std::string(sightings)},
          {"security_symbols", "Which company traded under which symbol, and when.", std::string(links)},
          {"unmatched_symbols", "For each day, the share of symbols and of 8-K filers that have no link.",
           std::string(unmatched)}};
}

}  // namespace headwater
