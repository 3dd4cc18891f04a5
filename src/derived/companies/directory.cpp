#include "derived/companies/directory.h"

#include <fmt/format.h>

#include <bit>
#include <ranges>

#include "base/hash.h"
#include "base/strings.h"

namespace headwater {
namespace {

using Basis = CompanyName::Basis;
using enum Resolution::Result;

constexpr auto no_entry = std::numeric_limits<std::uint32_t>::max();

// Only the hash of a key is kept: among a million keys, two share one with a chance of 1 in 30 million.
std::uint64_t hash_of(Text key, std::uint8_t kind) { return static_cast<std::uint64_t>(quick_hash(key)) + kind; }

bool has_latin(Text key) {
  return std::ranges::any_of(key, [](char c) { return (c >= 'a' && c <= 'z') || c == '&'; });
}

Resolution match(const Company& company, std::string rule) { return {matched, &company, std::move(rule), {&company}}; }

// A line of a one-column sheet may be saved in quotes, and with the separators of empty cells after it.
Text as_typed(Text line) {
  line = trim(line.substr(0, line.find_last_not_of(",; \t") + 1));
  return line.size() > 2 && line.starts_with('"') && line.ends_with('"') ? trim(line.substr(1, line.size() - 2)) : line;
}

bool is_supplier(const Company& company) { return company.id.starts_with("biz:"); }

}  // namespace

// Tries the rules in turn on one name. The first that finds any company decides.
class Directory::Search {
 public:
  Search(const Directory& directory, Text written, Date on, NameScope scope)
      : directory_(directory), written_(written), key_(name_key(written)), on_(on), scope_(scope) {}

  Resolution by_name() {
    const auto found = by(Key::alias, key_.text) || by(Key::name, key_.text) ||
                       (scope_ != NameScope::news && by(Key::ticker, written_)) ||
                       by(Key::english, english_key(written_)) || by(Key::spelled, spelled_key(key_.text)) ||
                       (has_latin(key_.text) && by(Key::name, spelled_key(key_.text), "spelled_name")) ||
                       by_name_of_another_day();
    return found ? std::move(result_) : Resolution();
  }

  Resolution by_supplier_name() { return by(Key::supplier, key_.text) ? std::move(result_) : Resolution(); }

 private:
  bool by(Key kind, Text key, Text rule = {}) {
    return decide(kind, key, kind == Key::spelled ? "spelled_name" : rule,
                  [&](const CompanyName& name) { return name.held.contains(on_); });
  }

  // People go on using a name that nobody bears any more. They do not use one before a company changes to it.
  bool by_name_of_another_day() {
    return decide(Key::name, key_.text, "former_name", [&](const CompanyName& name) { return name.held.last < on_; }) ||
           decide(Key::name, key_.text, "later_name", [&](const CompanyName& name) { return name.is_earliest; });
  }

  template <class Holds>
  bool decide(Key kind, Text key, Text rule, Holds holds) {
    auto entries = directory_.find(kind, key);
    const auto name_of_entry = [&](const Entry& entry) -> const auto& { return directory_.names()[entry.target]; };
    std::erase_if(entries, [&](const Entry& entry) {
      const CompanyName& name = name_of_entry(entry);
      return !holds(name) || (name.scope != NameScope::all && name.scope != scope_);
    });
    keep_best_forms(entries);
    if (entries.empty()) return false;

    auto& candidates = result_.candidates;
    for (const Entry& entry : entries) candidates.push_back(&directory_.companies()[name_of_entry(entry).company]);
    std::ranges::sort(candidates, {}, &Company::id);
    candidates.erase(std::ranges::unique(candidates).begin(), candidates.end());
    auto listed = candidates | std::views::filter([](const Company* one) { return !one->stock_code.empty(); });
    const bool by_stock_code = candidates.size() > 1 && kind != Key::alias && std::ranges::distance(listed) == 1;
    result_.company = by_stock_code ? listed.front() : candidates.size() == 1 ? candidates.front() : nullptr;
    result_.result = result_.company != nullptr ? matched : ambiguous;

    const auto winning = std::ranges::find_if(entries, [&](const Entry& entry) {
      return result_.company == nullptr || &directory_.companies()[name_of_entry(entry).company] == result_.company;
    });
    result_.rule = rule.empty() ? rule_for(kind, name_of_entry(*winning)) : rule;
    if (by_stock_code) result_.rule += "+only_stock_code";
    return true;
  }

  // The register leaves out 주식회사 and writes the other forms. So (주)가 is not 유한회사가, and a bare 가 is
  // 유한회사가 only if there is no other.
  void keep_best_forms(std::vector<Entry>& entries) const {
    using enum LegalForm;
    const auto as_registered = [](LegalForm form) { return form == stock ? unstated : form; };
    const auto differs = [&](const Entry& entry) { return as_registered(entry.form) != as_registered(key_.form); };
    const bool any_agrees = !std::ranges::all_of(entries, differs);
    std::erase_if(entries, [&](const Entry& entry) {
      return differs(entry) && (any_agrees || (key_.form != unstated && entry.form != unstated));
    });
  }

  [[nodiscard]] Text rule_for(Key kind, const CompanyName& name) const {
    if (kind == Key::english) return name.is_former() ? "former_english_name" : "english_name";
    if (kind != Key::name) return name_of(name.basis);
    if (name.is_former()) return "former_name";
    return name.text == written_ ? "name" : "normalized_name";
  }

  const Directory& directory_;
  Text written_;
  NameKey key_;
  Date on_;
  NameScope scope_;
  Resolution result_;
};

Directory::Directory(Contents contents) : contents_(std::move(contents)) {
  entries_.reserve(companies().size() + (names().size() * 5 / 4));
  for (std::size_t position = 0; const Company& company : companies()) {
    add(Key::identifier, company.id, position);
    if (!is_supplier(company)) add(Key::identifier, company.business_no, position);
    if (company.id.starts_with("dart:")) add(Key::identifier, to_lower(company.stock_code), position);
    ++position;
  }
  for (std::size_t position = 0; const CompanyName& name : names()) add_keys(name, position++);

  // In a loop of its own, the processor waits for many buckets at once.
  buckets_.assign(std::bit_ceil(entries_.size() + 1), no_entry);
  for (std::uint32_t position = 0; Entry& entry : entries_)
    entry.next = std::exchange(buckets_[entry.hash & (buckets_.size() - 1)], position++);
}

void Directory::add_keys(const CompanyName& name, std::size_t position) {
  if (name.basis == Basis::ticker) return add(Key::ticker, name.text, position);
  if (name.basis == Basis::english_name) return add(Key::english, english_key(name.text), position);
  const auto [key, form] = name_key(name.text);
  if (name.basis == Basis::alias) return add(Key::alias, key, position, form);
  if (name.basis == Basis::supplier_name) return add(Key::supplier, key, position, form);
  add(Key::name, key, position, form);
  if (!has_latin(key)) return;
  add(Key::english, english_key(name.text), position);
  add(Key::spelled, spelled_key(key), position, form);
}

void Directory::add(Key kind, Text key, std::size_t target, LegalForm form) {
  if (!key.empty()) entries_.emplace_back(hash_of(key, std::to_underlying(kind)), target, no_entry, form);
}

std::vector<Directory::Entry> Directory::find(Key kind, Text key) const {
  std::vector<Entry> found;
  const auto hash = hash_of(key, std::to_underlying(kind));
  for (auto at = buckets_[hash & (buckets_.size() - 1)]; at != no_entry; at = entries_[at].next) {
    if (entries_[at].hash == hash) found.push_back(entries_[at]);
  }
  return found;
}

const Company* Directory::identify(Text identifier) const {
  const auto found = find(Key::identifier, identifier);
  return found.size() == 1 ? &companies()[found.front().target] : nullptr;
}

Resolution Directory::resolve(Text written, Date on, NameScope scope) const {
  written = as_typed(written);
  Search search(*this, written, on, scope);
  if (scope == NameScope::news) return search.by_name();

  if (!written.empty() && (is_digit(written.front()) || written.contains(':'))) {
    const auto code = replace_all(to_lower(written), "-", "");
    const auto cik = code.size() == 10 && code.starts_with("000") ? parse_number(code) : std::nullopt;
    const Text rule = code.contains(':') ? "company_id" : code.size() == 6 ? "stock_code" : "business_no";
    if (const Company* company = identify(code)) return match(*company, std::string(rule));
    if (const Company* company = identify("dart:" + code)) return match(*company, "corp_code");
    if (const Company* company = identify("biz:" + code)) return resolve_supplier(company->name, code, on);
    if (const Company* company = cik ? identify(fmt::format("sec:{}", *cik)) : nullptr) return match(*company, "cik");
  }
  Resolution found = search.by_name();
  return found.result == unmatched ? search.by_supplier_name() : found;
}

Resolution Directory::resolve_supplier(Text name, Text business_no, Date on) const {
  if (const Company* company = business_no.size() == 10 ? identify(business_no) : nullptr)
    return match(*company, "business_no");
  Resolution found = Search(*this, trim(name), on, NameScope::records).by_name();
  const Company* supplier = identify(fmt::format("biz:{}", business_no));
  if (supplier == nullptr) return found;
  // A company whose own number is known, and is another, is only a namesake.
  if (found.result == matched && (found.company->business_no.empty() || found.rule == "alias")) return found;
  return {matched, supplier, "supplier_no", std::move(found.candidates)};
}

}  // namespace headwater
