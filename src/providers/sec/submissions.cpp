#include "providers/sec/submissions.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/json.h"
#include "base/strings.h"
#include "formats/json_reader.h"
#include "providers/sec/company_job.h"
#include "providers/sec/edgar.h"
#include "providers/sec/tables.h"

namespace headwater::sec {
namespace {

constexpr std::size_t most_pages = 2000;  // the busiest filers have under a hundred

// The Z that ends the listed time is not to be trusted: some replies mean UTC and others New York. New York is the
// later reading, and so cannot leak the future.
Instant surely_public(Date filing_date, Maybe<Text> listed) {
  const Instant day_end = end_of_filing_day(filing_date);
  const auto wall_time = listed.and_then(parse_instant);
  if (!wall_time || utc_date(*wall_time) <= filing_date) return day_end;
  return new_york().at(*wall_time);
}

// Under a prefix such as xslF345X05/, EDGAR serves a page made from the XML that was filed.
Text as_filed(Text document) {
  return document.starts_with("xsl") ? document.substr(document.find('/') + 1) : document;
}

// A page of a filing history: an array for each field, all of one length.
class Page {
 public:
  // Returns false if the field is none that we keep.
  bool take(Text name, JsonValue values) {
    const auto* known = std::ranges::find(names, name);
    if (known == names.end()) return false;
    const auto field = static_cast<Field>(known - names.begin());
    auto& cells = arrays_[field].emplace();
    for (JsonValue value : values.get_array()) cells.push_back(field >= size ? json_digits(value) : json_text(value));
    return true;
  }

  void write(Integer cik, Days filed, Sink& sink) const {
    auto rows = sink.rows(filings);
    for (const std::size_t row : distinct_rows()) {
      const Text id = checked_accession(at(accession, row));
      const auto type = at(form, row);
      if (!type) throw Error(ErrorKind::missing_identifier, "the filing {} has no form", id);
      const Date day = checked_date(at(filing_date, row).value_or(""), names[filing_date]);
      if (!filed.contains(day)) continue;
      const auto period = at(report_date, row);
      rows.add(cik, id, *type, day, period ? checked_date(*period, names[report_date]) : Maybe<Date>(), at(items, row),
               at(document, row).transform(as_filed), at(size, row).and_then(parse_number<Integer>), flag(xbrl, row),
               flag(inline_xbrl, row), surely_public(day, at(accepted, row)));
    }
  }

 private:
  // The first three are required, and the last three are numbers.
  enum Field : std::uint8_t {
    accession,
    form,
    filing_date,
    report_date,
    accepted,
    items,
    document,
    size,
    xbrl,
    inline_xbrl
  };
  static constexpr std::array<Text, 10> names{
      "accessionNumber", "form", "filingDate", "reportDate",  "acceptanceDateTime", "items",
      "primaryDocument", "size", "isXBRL",     "isInlineXBRL"};
  using Array = Maybe<std::vector<Maybe<Text>>>;

  [[nodiscard]] Maybe<Text> at(Field field, std::size_t row) const {
    const Array& array = arrays_[field];
    return array ? (*array)[row] : std::nullopt;
  }
  [[nodiscard]] Maybe<bool> flag(Field field, std::size_t row) const {
    const auto text = at(field, row);
    if (text == "true" || text == "false") return text == "true";
    return text.and_then(parse_number<double>).transform([](double number) { return number != 0; });
  }

  [[nodiscard]] std::size_t checked_length() const {
    Maybe<std::size_t> length;
    for (const auto& [field, array] : std::views::enumerate(arrays_)) {
      if (!array && field <= filing_date) throw Error(ErrorKind::format_drift, "the filings have no {}", names[field]);
      if (!array) continue;
      if (!length) length = array->size();
      if (array->size() == length) continue;
      throw Error(ErrorKind::unparsable, "the arrays differ in length: {} has {} values and {} has {}",
                  names[accession], length.value_or(0), names[field], array->size());
    }
    return length.value_or(0);
  }

  // In key order. A filing is listed once for each of its file numbers, which we do not keep.
  [[nodiscard]] std::vector<std::size_t> distinct_rows() const {
    auto rows = std::views::iota(0UZ, checked_length()) | std::ranges::to<std::vector>();
    const auto key = [&](std::size_t row) { return std::pair(at(accession, row), at(form, row)); };
    std::ranges::stable_sort(rows, {}, key);
    rows.erase(std::ranges::unique(rows, {}, key).begin(), rows.end());
    return rows;
  }

  std::array<Array, names.size()> arrays_;
};

// What a company's first file says of the company.
class Profile {
 public:
  void take(Text field, JsonValue value) {
    if (field == "name") name_ = json_text(value);
    if (field == "tickers") tickers_ = comma_list(value);
    if (field == "exchanges") exchanges_ = comma_list(value);
    if (field == "sic") sic_ = json_digits(value);
    if (field == "sicDescription") industry_ = json_text(value);
    if (field == "entityType") entity_type_ = json_text(value);
    if (field == "stateOfIncorporation") state_ = json_text(value);
    if (field == "fiscalYearEnd") year_end_ = json_digits(value);
    if (field == "ein") ein_ = json_digits(value);
    if (field == "formerNames") former_names_ = former_names(value);
  }

  void write(Integer cik, Sink& sink) const {
    sink.rows(companies).add(cik, name_, tickers_, exchanges_, sic_, industry_, entity_type_, state_, year_end_, ein_,
                             former_names_);
  }

 private:
  static Maybe<std::string> comma_list(JsonValue list) {
    if (list.is_null()) return {};
    std::vector<Text> words;
    for (JsonValue word : list.get_array()) words.push_back(json_text(word).value_or(""));
    return words.empty() ? Maybe<std::string>() : fmt::to_string(fmt::join(words, ","));
  }

  // The times beside these dates flip with the filings' times, so only the dates are kept.
  static Maybe<std::string> former_names(JsonValue list) {
    if (list.is_null()) return {};
    Json names;
    for (JsonObject former : list.get_array()) {
      Json& entry = names.emplace_back(Json::object());
      for (JsonField field : former) {
        const Text key = field.escaped_key();
        if (key != "name" && key != "from" && key != "to") continue;
        if (const auto text = json_text(field.value())) entry[key] = key == "name" ? *text : text->substr(0, 10);
      }
    }
    return names.empty() ? Maybe<std::string>() : to_text(names);
  }

  Maybe<Text> name_, sic_, industry_, entity_type_, state_, year_end_, ein_;
  Maybe<std::string> tickers_, exchanges_, former_names_;
};

// It goes into a URL, so it must be a plain name.
std::string checked_page_name(Maybe<Text> listed) {
  const Text name = listed.value_or("");
  if (cik_in_name(name) && percent_encode(name) == name) return std::string(name);
  throw Error(ErrorKind::format_drift, "an older page is named {}", excerpt(name));
}

class SubmissionsPoll final : public CompanyJob {
 public:
  explicit SubmissionsPoll(Selection selection)
      : CompanyJob(std::move(selection),
                   {.folder = "https://data.sec.gov/submissions",
                    .archive = "https://www.sec.gov/Archives/edgar/daily-index/bulkdata/submissions.zip",
                    .if_missing = Outcome::failed,
                    .why_missing = "EDGAR has no filer with this CIK; check `companies`"}) {}

  [[nodiscard]] Info info() const override {
    return {.name = "sec_submissions_poll", .tables = {&companies, &filings}, .whole_by_default = true};
  }

  [[nodiscard]] std::optional<Probe> probe(const Unit& unit, Date /*day*/, Text subject) const override {
    const auto cik = parse_cik(unit.key);
    if (cik && names_company(unit, subject)) return Probe{&filings, Box(filings, {{"cik", *cik}})};
    if (cik && is_accession(subject)) return Probe{&filings, Box(filings, {{"cik", *cik}, {"accession", subject}})};
    return {};
  }

 private:
  [[nodiscard]] bool recognises(Text opening) const override {
    return opening.contains(R"("accessionNumber")") || opening.contains(R"("filings")");
  }

  // Every page, every time: rows move between pages that keep their names, and the dates listed for them can be wrong.
  [[nodiscard]] std::vector<std::string> further_files(const Bytes& first) const override {
    std::vector<std::string> pages;
    read_json(first, [&](JsonDocument& document) {
      auto listed = document["filings"]["files"];
      if (listed.error() == simdjson::NO_SUCH_FIELD) return;
      for (JsonObject page : listed.get_array()) pages.push_back(checked_page_name(json_text(page["name"])));
    });
    if (pages.size() > most_pages) {
      throw Error(ErrorKind::oversized, "{} older pages are listed, over the limit of {}", pages.size(), most_pages);
    }
    return pages;
  }

  // The first file has the profile and, under filings.recent, a page. An older file is a bare page.
  bool read(const Bytes& file, Integer cik, Days filed, Sink& sink) const override {
    bool has_fields = false;
    read_json(file, [&](JsonDocument& document) {
      Page page;
      Profile profile;
      bool is_first = false;
      for (JsonField field : document.get_object()) {
        has_fields = true;
        const Text name = field.escaped_key();
        if (name == "cik") {
          check_cik(json_digits(field.value()), cik);
        } else if (name == "filings") {
          is_first = true;
          for (JsonField array : field.value()["recent"].get_object()) page.take(array.escaped_key(), array.value());
        } else if (!page.take(name, field.value())) {
          profile.take(name, field.value());
        }
      }
      check_end(document);
      if (is_first) profile.write(cik, sink);
      if (has_fields) page.write(cik, filed, sink);
    });
    return has_fields;
  }
};

}  // namespace

std::shared_ptr<const Job> submissions_poll(const Selection& selection) {
  return std::make_shared<SubmissionsPoll>(selection);
}

}  // namespace headwater::sec
