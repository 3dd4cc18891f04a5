#include "providers/sec/filing/header.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/strings.h"

namespace headwater::sec {
namespace {

using namespace std::string_view_literals;

constexpr std::array roles{"filer"sv,       "issuer"sv,    "reporting_owner"sv, "subject_company"sv,
                           "filed_by"sv,    "filed_for"sv, "serial_company"sv,  "depositor"sv,
                           "securitizer"sv, "sponsor"sv,   "issuing_entity"sv,  "underwriter"sv};

struct Field {
  std::string key;  // in lower case, with _ between words
  Text value;
};

Field read_field(Text line) {
  line = trim(line);
  const bool is_tag = line.starts_with('<');
  if (is_tag) line.remove_prefix(1);
  const auto end = std::min(line.find(is_tag ? '>' : ':'), line.size());
  Field field{to_lower(trim(line.substr(0, end))), trim(line.substr(std::min(end + 1, line.size())))};
  std::ranges::replace_if(field.key, [](char c) { return c == ' ' || c == '-'; }, '_');
  return field;
}

template <class T>
T required(const Maybe<T>& value, const Field& field) {
  if (value) return *value;
  throw Error(ErrorKind::unparsable, "the header's {} is {}", field.key, excerpt(field.value));
}

// 20260306161125, on New York's clocks.
Maybe<Instant> parse_acceptance(Text text) {
  if (text.size() != 14) return {};
  const auto wall =
      parse_instant(fmt::format("{}-{}-{}T{}:{}:{}", text.substr(0, 4), text.substr(4, 2), text.substr(6, 2),
                                text.substr(8, 2), text.substr(10, 2), text.substr(12)));
  return wall.transform([](Instant time) { return new_york().at(time); });
}

void read_party_field(const Field& field, Party& party) {
  const auto& [key, value] = field;
  if ((key == "central_index_key" || key == "cik") && !party.cik) party.cik = required(parse_number(value), field);
  if (key == "company_conformed_name" || key == "conformed_name") party.name = value;
  if (key == "form_type") party.form = value;
  if (key == "sec_file_number" || key == "file_number") party.file_number = value;
}

void read_filing_field(const Field& field, FilingHeader& header) {
  const auto& [key, value] = field;
  if (key == "accession_number" && header.accession.empty()) header.accession = value;
  if (key == "conformed_submission_type" || (key == "type" && header.form.empty())) header.form = value;
  if (key == "filed_as_of_date" || key == "filing_date") header.filed = required(parse_date(value), field);
  if (key == "conformed_period_of_report" || key == "period") header.period = parse_date(value);
  if (key == "acceptance_datetime") header.accepted = required(parse_acceptance(value), field);
  if (key == "public_document_count") header.stated_documents = parse_number(value);
  if (key == "item_information" || key == "items") header.items.emplace_back(value);
}

// A party's block can hold several FILING VALUES, and one with a role that we do not know still names a party.
void open_block(const Field& field, Text line_before, std::vector<Party>& parties) {
  const bool names_someone = field.key == "company_data" || field.key == "owner_data";
  if (std::ranges::contains(roles, field.key)) {
    parties.push_back({field.key});
  } else if (names_someone && (parties.empty() || parties.back().cik)) {
    parties.push_back({read_field(line_before).key});
  } else if (field.key == "filing_values" && !parties.empty() && !parties.back().form.empty()) {
    parties.push_back({parties.back().role, parties.back().cik, parties.back().name});
  }
}

}  // namespace

Maybe<Integer> FilingHeader::company() const {
  if (parties.empty()) return {};
  const auto about = std::ranges::find_if(
      parties, [](const Party& party) { return party.role != "reporting_owner" && party.role != "filed_by"; });
  return about == parties.end() ? parties.front().cik : about->cik;
}

Maybe<Instant> FilingHeader::public_at() const {
  const auto end_of = [](Date day) { return new_york().end_of(day); };
  return std::max(accepted ? accepted : filed.transform(end_of), made_public.transform(end_of));
}

FilingHeader read_header(Text text) {
  FilingHeader header;
  Maybe<Date> disseminated;
  Text line_before;
  for (const Text line : split(text, '\n')) {
    const Field field = read_field(line);
    if (field.key.empty()) continue;
    if (field.key == "sec_header") disseminated = parse_date(trim(field.value.substr(field.value.rfind(':') + 1)));
    if (field.key == "private_to_public") header.made_public = disseminated;
    if (field.value.empty()) {
      open_block(field, line_before, header.parties);
    } else {
      read_filing_field(field, header);
      if (!header.parties.empty()) read_party_field(field, header.parties.back());
    }
    line_before = line;
  }
  std::erase_if(header.parties, [](const Party& party) { return !party.cik; });
  return header;
}

}  // namespace headwater::sec
