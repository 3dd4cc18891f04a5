#include "providers/sec/company_facts.h"

#include <algorithm>
#include <cstring>
#include <tuple>

#include "base/short_text.h"
#include "base/strings.h"
#include "formats/json_reader.h"
#include "providers/sec/company_job.h"
#include "providers/sec/edgar.h"
#include "providers/sec/tables.h"

namespace headwater::sec {
namespace {

// One report of one figure, as it is written. Empty text stands for a missing field.
struct Fact {
  Date start, end, filed;
  Text accession, value, fy, fp, form, frame;

  [[nodiscard]] auto key() const { return std::tie(start, end, accession); }
};

// The facts of one concept in one unit.
struct Series {
  Text taxonomy, name, unit;
  std::size_t first = 0, count = 0;

  [[nodiscard]] auto key() const { return std::tie(taxonomy, name, unit); }
};

// A company's tens of thousands of facts share a few hundred dates, so each is parsed once.
class DateReader {
 public:
  Date read(Text text, Text field) {
    if (text.size() != length) return checked_date(text, field);
    const std::uint64_t tail = load_word(text.end() - sizeof tail);
    Known& known = known_[scatter(tail) >> (64 - slot_bits)];
    if (std::memcmp(known.text.data(), text.data(), length) != 0) {
      known.date = checked_date(text, field);
      text.copy(known.text.data(), length);
    }
    return known.date;
  }

 private:
  static constexpr std::size_t length = 10, slot_bits = 11;
  struct Known {
    std::array<char, length> text{};
    Date date{};
  };
  std::vector<Known> known_{1UZ << slot_bits};
};

[[gnu::flatten]] void read_fact(JsonObject object, DateReader& dates, Fact& fact) {
  Text start;
  Text end;
  Text filed;
  for (JsonField field : object) {
    const Text key = field.escaped_key();
    const JsonValue value = field.value();
    // clang-format off
    if (key == "end") end = json_text_or_empty(value);
    else if (key == "start") start = json_text_or_empty(value);
    else if (key == "val") fact.value = json_digits(value).value_or("");
    else if (key == "accn") fact.accession = json_text_or_empty(value);
    else if (key == "fy") fact.fy = json_digits(value).value_or("");
    else if (key == "fp") fact.fp = json_text_or_empty(value);
    else if (key == "form") fact.form = json_text_or_empty(value);
    else if (key == "filed") filed = json_text_or_empty(value);
    else if (key == "frame") fact.frame = json_text_or_empty(value);
    // clang-format on
  }
  checked_accession(fact.accession);
  if (fact.value.empty()) throw Error(ErrorKind::format_drift, "a fact of {} has no val", fact.accession);
  fact.end = dates.read(end, "end");
  fact.start = start.empty() ? fact.end : dates.read(start, "start");
  fact.filed = dates.read(filed, "filed");
}

// Gathers a company's facts so as to write them in key order, which spares merge a sort of whole rows.
class CompanyFacts {
 public:
  CompanyFacts(Integer cik, Days filed, Sink& sink) : cik_(cik), filed_(filed), sink_(sink) { facts_.clear(); }

  void read(JsonObject taxonomies) {
    for (JsonField taxonomy : taxonomies) {
      const Text prefix = json_key(taxonomy);
      for (JsonField element : taxonomy.value().get_object()) {
        const Text name = json_key(element);
        try {
          for (JsonField unit : element.value()["units"].get_object()) {
            const Series series{prefix, name, json_key(unit), facts_.size()};
            read_series(series, unit.value().get_array());
          }
        } catch (const Error& error) {
          throw error.within(excerpt(name, 200));
        }
      }
    }
  }

  void write() {
    auto rows = sink_.rows(company_facts);
    rows.expect(facts_.size());
    std::ranges::sort(series_, {}, &Series::key);
    std::vector<const Fact*> order;
    for (const Series& series : series_) {
      order.clear();
      for (const Fact& fact : std::span(facts_).subspan(series.first, series.count)) order.push_back(&fact);
      // Of two with one key, the one that the SEC put in a frame comes first, and else the earlier.
      const auto before = [](const Fact* a, const Fact* b) {
        const auto by_key = a->key() <=> b->key();
        return by_key != 0 ? by_key < 0 : std::pair(a->frame.empty(), a) < std::pair(b->frame.empty(), b);
      };
      if (!std::ranges::is_sorted(order, before)) std::ranges::sort(order, before);
      for (const Fact* kept = nullptr; const Fact* fact : order) {
        if (kept != nullptr && kept->key() == fact->key()) {
          if (kept->value != fact->value) warn("two_values", series, *fact, "is left out for " + excerpt(kept->value));
          continue;
        }
        kept = fact;
        const auto value = exact_value(series, *fact);
        const Integer fy = value_of_digits(fact->fy);
        rows.add(cik_, series.taxonomy, series.name, series.unit, fact->start, fact->end, fact->accession, value,
                 value ? Maybe<Text>() : fact->value, fy < 0 ? Maybe<Integer>() : fy, unless_empty(fact->fp),
                 unless_empty(fact->form), fact->filed, unless_empty(fact->frame), end_of_filing_day(fact->filed));
      }
    }
  }

 private:
  void read_series(Series series, JsonArray facts) {
    for (JsonObject object : facts) {
      read_fact(object, dates_, facts_.emplace_back());
      if (!filed_.contains(facts_.back().filed)) facts_.pop_back();
    }
    series.count = facts_.size() - series.first;
    series_.push_back(series);
  }

  // One figure with eleven decimals must not cost a company all its others.
  Maybe<Decimal38> exact_value(const Series& series, const Fact& fact) {
    try {
      return parse_decimal<Decimal38>(fact.value);
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::schema_violation) throw error.within(excerpt(series.name, 200));
      warn("value_fits", series, fact, "does not fit `value` and is in `value_text`");
      return {};
    }
  }

  void warn(Text code, const Series& series, const Fact& fact, Text what) {
    sink_.warn(company_facts, code,
               fmt::format("{} for {} in {} {}", excerpt(fact.value), excerpt(series.name, 200), fact.accession, what));
  }

  static std::vector<Fact>& reused_facts() {
    thread_local std::vector<Fact> facts;
    return facts;
  }

  Integer cik_;
  Days filed_;
  Sink& sink_;
  DateReader dates_;
  std::vector<Series> series_;
  std::vector<Fact>& facts_ = reused_facts();
};

class CompanyFactsSync final : public CompanyJob {
 public:
  explicit CompanyFactsSync(Selection selection)
      : CompanyJob(std::move(selection),
                   {.folder = "https://data.sec.gov/api/xbrl/companyfacts",
                    .archive = "https://www.sec.gov/Archives/edgar/daily-index/xbrl/companyfacts.zip",
                    .if_missing = Outcome::empty,
                    .why_missing = "the SEC has no XBRL figures for this CIK"}) {}

  [[nodiscard]] Info info() const override {
    return {.name = "sec_company_facts_sync", .tables = {&company_facts}, .whole_by_default = true};
  }

  [[nodiscard]] std::optional<Probe> probe(const Unit& unit, Date /*day*/, Text subject) const override {
    const auto cik = parse_cik(unit.key);
    if (!cik) return {};
    if (names_company(unit, subject)) return Probe{&company_facts, Box(company_facts, {{"cik", *cik}})};
    if (!is_accession(subject)) return {};
    return Probe{&company_facts, Box(company_facts, {{"cik", *cik}, {"accession", subject}})};
  }

 private:
  [[nodiscard]] bool recognises(Text opening) const override { return opening.contains(R"("facts")"); }

  bool read(const Bytes& file, Integer cik, Days filed, Sink& sink) const override {
    bool has_fields = false;
    read_json(file, [&](JsonDocument& document) {
      Maybe<CompanyFacts> facts;
      for (JsonField field : document.get_object()) {
        has_fields = true;
        if (field.key() == "cik") check_cik(json_digits(field.value()), cik);
        if (field.key() == "facts") facts.emplace(cik, filed, sink).read(field.value().get_object());
      }
      check_end(document);
      if (has_fields && !facts) throw Error(ErrorKind::format_drift, R"(the file has no "facts")");
      if (facts) facts->write();
    });
    return has_fields;
  }
};

}  // namespace

std::shared_ptr<const Job> company_facts_sync(const Selection& selection) {
  return std::make_shared<CompanyFactsSync>(selection);
}

}  // namespace headwater::sec
