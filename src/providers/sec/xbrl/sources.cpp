#include "providers/sec/xbrl/sources.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "base/quantities.h"
#include "base/strings.h"
#include "providers/sec/xbrl/report.h"

namespace headwater::sec::xbrl {
namespace {

using Document = Submission::Document;

constexpr Text extracted_ending = "_htm.xml";
constexpr std::size_t opening_size = 64 * kilobyte;  // within which a root element declares its namespaces

bool declares(Text start, Text space) {
  return start.contains(fmt::format("\"{}\"", space)) || start.contains(fmt::format("'{}'", space));
}

bool is_extracted_from(const Document& instance, const Document& page) {
  return instance.filename == page.filename.substr(0, page.filename.rfind('.')).append(extracted_ending);
}

// Some tools declare the inline namespace in every page that they write.
bool is_inline(const Document& document) {
  const Text page = document.stored.view();
  return document.type != "XML" && to_lower(document.filename).contains(".htm") &&
         syntax_of(page) == Syntax::inline_xbrl && (document.wrapper == "XBRL" || page.contains("contextRef="));
}

}  // namespace

Maybe<Syntax> syntax_of(Text file) {
  const Text start = trim(file.substr(0, opening_size).substr(file.starts_with("\uFEFF") ? 3 : 0));
  if (!start.starts_with('<') || !start.contains("://www.xbrl.org/")) return {};
  const auto opens = [&](Text root) {
    return std::ranges::any_of(Text(" \t\r\n"), [&](char next) {
      return start.contains(fmt::format("<{}{}", root, next)) || start.contains(fmt::format(":{}{}", root, next));
    });
  };
  if (declares(start, instance_space) && opens("xbrl")) return Syntax::instance;
  const bool has_inline = std::ranges::any_of(inline_spaces, [&](Text space) { return declares(start, space); });
  return has_inline ? Maybe<Syntax>(Syntax::inline_xbrl) : std::nullopt;
}

bool is_lone_file(const Bytes& file) {
  if (!file.view().starts_with("<DOCUMENT>")) return !is_submission(file) && syntax_of(file.view());
  return syntax_of(file.view()) && !file.view().substr(1).contains("<DOCUMENT>");
}

std::vector<Source> sources_in(const Submission& submission) {
  std::vector<Source> sources;
  Maybe<std::size_t> main_report;  // all inline documents are one report, but for a fee exhibit
  for (const auto& document : submission.documents()) {
    if (document.type.ends_with(".INS") || (document.type == "XML" && document.filename.ends_with(extracted_ending))) {
      const auto origin = std::ranges::find_if(sources, [&](const Source& source) {
        return std::ranges::any_of(source.documents, [&](auto* page) { return is_extracted_from(document, *page); });
      });
      (origin != sources.end() ? *origin : sources.emplace_back()) = {Syntax::instance, {&document}};
    } else if (is_inline(document)) {
      const bool is_fee_exhibit = document.type == "EX-FILING FEES";
      if (!is_fee_exhibit && !main_report) main_report = sources.size();
      const std::size_t report = is_fee_exhibit ? sources.size() : *main_report;
      if (report == sources.size()) sources.push_back({Syntax::inline_xbrl, {}});
      if (sources[report].syntax == Syntax::inline_xbrl) sources[report].documents.push_back(&document);
    }
  }
  return sources;
}

// By text, since the XML of some filings is ill-formed until its part is fetched alone.
std::string taxonomy_versions(const std::vector<Source>& sources) {
  std::set<std::string> found;
  for (const auto* document : sources | std::views::transform(&Source::documents) | std::views::join) {
    Text rest = document->stored.view().substr(0, opening_size);
    for (auto at = rest.find("xmlns:"); at != Text::npos; at = rest.find("xmlns:")) {
      rest.remove_prefix(std::min(rest.find_first_of("\"'", at), rest.size() - 1) + 1);
      const Text space = rest.substr(0, rest.find_first_of("\"'"));
      if (!is_standard_taxonomy(space)) continue;
      const auto [name, version] = identify({.space = space});
      if (!version.empty()) found.insert(fmt::format("{} {}", name, version));
    }
  }
  return fmt::to_string(fmt::join(found, ","));
}

}  // namespace headwater::sec::xbrl
