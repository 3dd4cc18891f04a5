#include "derived/companies/load.h"

#include <unordered_map>

#include "base/strings.h"
#include "catalog/counters.h"
#include "derived/companies/aliases.h"
#include "providers/dart/tables.h"
#include "providers/g2b/tables.h"
#include "providers/sec/tables.h"
#include "tables/files.h"

namespace headwater {
namespace {

using Basis = CompanyName::Basis;

// A version of a row of the register.
struct Registered {
  Text code, name, english_name, stock_code;
  Instant from, to;
};

bool in_order(const Registered& a, const Registered& b) {
  const auto order = a.code <=> b.code;
  return order != 0 ? order < 0 : a.from < b.from;
}

// Each neighbouring two of the bounds enclose a run that is in order already.
void merge_runs(std::span<Registered> versions, std::span<const std::ptrdiff_t> bounds) {
  if (bounds.size() <= 2) return;
  const auto middle = bounds.size() / 2;
  merge_runs(versions, bounds.first(middle + 1));
  merge_runs(versions, bounds.subspan(middle));
  const auto start = versions.begin();
  std::ranges::inplace_merge(start + bounds.front(), start + bounds[middle], start + bounds.back(), in_order);
}

// It reads the tables' files itself, since starting DuckDB would take longer than all the rest.
class Loader {
 public:
  Loader(const Workspace& workspace, const Clocks& clocks) : workspace_(workspace) {
    workspace.catalog().read([&](Connection& db) {
      const Instant time = std::min(clocks.as_of.value_or(never), clocks.available_by.value_or(never));
      if (time != never) cut_ = catalog::last_stamp_by(db, time);
      for (const Table* table :
           std::array<const Table*, 5>{&dart::companies, &dart::profiles, &sec::tickers, &sec::companies, &g2b::awards})
        files_[table] = catalog::live_files(db, *table);
    });
  }

  Directory::Contents load() && {
    add_register();
    add_business_numbers();
    add_sec_filers();
    add_suppliers();
    add_aliases();
    return std::move(contents_);
  }

 private:
  // Visits blocks of the named columns, which are followed by `_known_from` and, for closed versions, `_known_to`.
  void read(const Table& table, std::initializer_list<Text> names, bool with_closed,
            const std::function<void(const Rows&)>& visit) {
    for (const TableFile& file : files_.at(&table)) {
      if (file.versions == Versions::closed && !with_closed) continue;
      const auto all = table.columns(file.versions);
      auto& columns = contents_.layouts.emplace_back();
      for (const Text name : names) columns.push_back(all[table.position(name)]);
      columns.append_range(all.subspan(table.known_from()));
      const auto decoder = open_table_file(workspace_.files(), file);
      for (std::size_t group = 0; group < file.blocks.size(); ++group)
        visit(contents_.blocks.emplace_back(decoder->read(group, columns)));
    }
  }

  static std::pair<Instant, Instant> known(const Rows& rows, std::size_t row, std::size_t named) {
    const bool closed = rows.columns().size() > named + 1;
    return {from_micros(rows[named].word(row)), closed ? from_micros(rows[named + 1].word(row)) : never};
  }

  // Visits the rows that were current at the cut.
  void read_current(const Table& table, std::initializer_list<Text> names,
                    const std::function<void(const Rows&, std::size_t)>& visit) {
    read(table, names, cut_ != latest, [&](const Rows& rows) {
      for (std::size_t row = 0; row < rows.size(); ++row) {
        if (const auto [from, to] = known(rows, row, names.size()); from <= cut_ && cut_ < to) visit(rows, row);
      }
    });
  }

  std::vector<Registered> read_register() {
    std::vector<Registered> versions;
    versions.reserve(
        std::ranges::fold_left(files_.at(&dart::companies) | std::views::transform(&TableFile::rows), 0L, std::plus()));
    std::vector<std::ptrdiff_t> bounds{0};
    read(dart::companies, {"corp_code", "name", "english_name", "stock_code"}, true, [&](const Rows& rows) {
      for (std::size_t row = 0; row < rows.size(); ++row) {
        const auto [from, to] = known(rows, row, 4);
        if (from > cut_) continue;
        const Registered version{rows[0].text(row),     rows[1].text(row), rows[2].text(row), rows[3].text(row), from,
                                 to > cut_ ? never : to};
        if (!versions.empty() && in_order(version, versions.back())) bounds.push_back(std::ssize(versions));
        if (versions.empty() || versions.back().from != from) snapshots_.insert(from);
        versions.push_back(version);
      }
    });
    bounds.push_back(std::ssize(versions));
    merge_runs(versions, bounds);
    return versions;
  }

  // A name changed at some time between two snapshots, so on the days between them either may hold.
  [[nodiscard]] Days days_held(Instant from, Instant to) const {
    const auto snapshot = snapshots_.find(from);
    const Date first = snapshot == snapshots_.begin()
                           ? all_days.first
                           : std::min(utc_date(*std::prev(snapshot)) + one_day, utc_date(from));
    return {first, to == never ? all_days.last : std::max(utc_date(from), utc_date(to) - one_day)};
  }

  void add_register() {
    const auto versions = read_register();
    contents_.companies.reserve(versions.size());
    contents_.names.reserve(versions.size() * 2);
    for (const auto history : versions | std::views::chunk_by([](auto& a, auto& b) { return a.code == b.code; })) {
      const Registered& last = history.back();
      const CompanyIndex company = contents_.companies.size();
      contents_.companies.emplace_back(std::string("dart:").append(last.code), last.name, last.english_name,
                                       last.stock_code);
      add_names(company, history, &Registered::name, Basis::name);
      add_names(company, history, &Registered::english_name, Basis::english_name);
    }
    registered_ = contents_.companies.size();
  }

  void add_names(CompanyIndex company, std::span<const Registered> history, Text Registered::* field, Basis basis) {
    bool is_earliest = true;
    for (const auto same : history | std::views::chunk_by([&](auto& a, auto& b) { return a.*field == b.*field; })) {
      if ((same.front().*field).empty()) continue;
      // Older registers had no English names.
      const Instant from = is_earliest ? history.front().from : same.front().from;
      contents_.names.emplace_back(same.front().*field, company, basis, days_held(from, same.back().to), NameScope::all,
                                   std::exchange(is_earliest, false));
    }
  }

  // Adds the company if it is not known yet.
  CompanyIndex company_of(const std::string& id) {
    const auto registered = std::span(contents_.companies).first(registered_);
    const auto found = std::ranges::lower_bound(registered, id, {}, &Company::id);
    if (found != registered.end() && found->id == id) return found - registered.begin();
    const auto [place, is_new] = others_.try_emplace(id, contents_.companies.size());
    if (is_new) contents_.companies.emplace_back(id);
    return place->second;
  }

  void add_business_numbers() {
    read_current(dart::profiles, {"corp_code", "legal_name", "business_no"}, [&](const Rows& rows, std::size_t row) {
      Company& company = contents_.companies[company_of(fmt::format("dart:{}", rows[0].text(row)))];
      if (company.name.empty()) company.name = rows[1].text(row);
      company.business_no = rows[2].text(row);
    });
  }

  void add_sec_filers() {
    const auto add = [&](const Rows& rows, std::size_t row) {
      const CompanyIndex index = company_of(fmt::format("sec:{}", rows[0].word(row)));
      Company& company = contents_.companies[index];
      if (const Text name = rows[1].text(row); !name.empty() && name != company.name) {
        company.name = company.english_name = name;
        contents_.names.emplace_back(name, index, Basis::english_name);
      }
      for (const Text ticker : split(rows[2].text(row), ',')) {
        if (ticker.empty() || ticker == company.stock_code) continue;
        if (company.stock_code.empty()) company.stock_code = ticker;
        contents_.names.emplace_back(ticker, index, Basis::ticker);
      }
      return index;
    };
    read_current(sec::tickers, {"cik", "name", "ticker"}, add);
    read_current(sec::companies, {"cik", "name", "tickers", "former_names"}, [&](const Rows& rows, std::size_t row) {
      const CompanyIndex company = add(rows, row);
      for (const Json& former : rows[3].is_null(row) ? Json::array() : Json::parse(rows[3].text(row))) {
        const Days held{parse_date(former.value("from", "")).value_or(all_days.first),
                        parse_date(former.value("to", "")).value_or(all_days.last)};
        contents_.names.emplace_back(contents_.texts.emplace_back(former.value("name", "")), company,
                                     Basis::english_name, held);
      }
    });
  }

  void add_suppliers() {
    std::map<std::pair<Text, Text>, std::int64_t> last_used;  // by number and name
    read_current(g2b::awards, {"winner_business_no", "winner_name", "registered_at"},
                 [&](const Rows& rows, std::size_t row) {
                   auto& time = last_used[{rows[0].text(row), rows[1].text(row)}];
                   time = std::max(time, rows[2].word(row));
                 });
    auto uses = last_used | std::ranges::to<std::vector<std::pair<std::pair<Text, Text>, std::int64_t>>>();
    std::ranges::stable_sort(uses, {}, [](const auto& use) { return use.second; });
    for (const auto& [number, name] : uses | std::views::keys) {
      if (number.size() != 10 || !std::ranges::all_of(number, is_digit) || number == "0000000000") continue;
      const CompanyIndex index = company_of(fmt::format("biz:{}", number));
      contents_.companies[index].name = name;
      contents_.companies[index].business_no = number;
      contents_.names.emplace_back(name, index, Basis::supplier_name);
    }
  }

  void add_aliases() {
    for (const Alias& alias : stored_aliases(workspace_.files())) {
      contents_.names.emplace_back(contents_.texts.emplace_back(alias.text), company_of(alias.company_id), Basis::alias,
                                   alias.days, alias.scope);
    }
  }

  static constexpr Instant latest = never - 1us;

  const Workspace& workspace_;
  Instant cut_ = latest;
  std::map<const Table*, std::vector<TableFile>> files_;
  std::set<Instant> snapshots_;
  std::size_t registered_ = 0;  // DART's companies come first, in the order of their ids
  std::unordered_map<std::string, CompanyIndex> others_;
  Directory::Contents contents_;
};

}  // namespace

Directory load_directory(const Workspace& workspace, const Clocks& clocks) {
  return Directory(Loader(workspace, clocks).load());
}

}  // namespace headwater
