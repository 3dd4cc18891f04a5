#include "providers/sec/xbrl/report.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "base/error.h"
#include "base/json.h"
#include "base/strings.h"

namespace headwater::sec::xbrl {
namespace {

using namespace std::string_view_literals;

template <class Map>
auto& entry(Map& map, Text key) {
  const auto found = map.find(key);
  return (found != map.end() ? found : map.try_emplace(std::string(key)).first)->second;
}

// A period that ends at the midnight which starts a day leaves that day out.
Date period_date(Text text, bool is_end) {
  const auto date = parse_date(text.substr(0, 10));
  if (!date) throw Error(ErrorKind::unparsable, "a context's period has {} for a date", excerpt(text));
  return is_end && text.contains("T00:00:00") ? *date - one_day : *date;
}

}  // namespace

bool is_standard_taxonomy(Text space) {
  constexpr std::array publishers{"fasb.org"sv, "xbrl.sec.gov"sv, "xbrl.us"sv, "xbrl.ifrs.org"sv};
  const auto steps = split(space, '/');
  return steps.size() > 3 && std::ranges::contains(publishers, steps[2]);
}

// A prefix is the filer's choice, so a standard taxonomy is named by its namespace: http://fasb.org/us-gaap/2024, or
// https://xbrl.ifrs.org/taxonomy/2024-03-27/ifrs-full.
Taxonomy identify(const XmlName& name) {
  constexpr std::array reserved{""sv, "us-gaap"sv, "dei"sv, "srt"sv, "ifrs-full"sv};
  const auto steps = split(name.space, '/');
  Taxonomy taxonomy;
  for (const Text step : steps | std::views::drop(3)) {
    if (!step.empty()) (is_digit(step.front()) ? taxonomy.version : taxonomy.name) = step;
  }
  if (taxonomy.name.empty() || !is_standard_taxonomy(name.space)) {
    taxonomy.name = std::ranges::contains(reserved, name.prefix) ? name.space : name.prefix;
  }
  return taxonomy;
}

Fact& Report::add_fact(const XmlName& name, const XmlElement& element) {
  const auto nil = trim(element.attribute("nil", "http://www.w3.org/2001/XMLSchema-instance").value_or(""));
  const auto unit_id = element.attribute("unitRef");
  return facts_.emplace_back(Fact{.taxonomy = &taxonomy(name),
                                  .context = &context(element.attribute("contextRef").value_or("")),
                                  .unit = unit_id ? &unit(*unit_id) : nullptr,
                                  .name = std::string(name.local),
                                  .id = std::string(element.attribute("id").value_or("")),
                                  .decimals = std::string(trim(element.attribute("decimals").value_or(""))),
                                  .is_nil = nil == "true" || nil == "1"});
}

Context& Report::context(Text id) { return entry(contexts_, trim(id)); }

std::string& Report::unit(Text id) { return entry(units_, trim(id)); }

const Taxonomy& Report::taxonomy(const XmlName& name) {
  Taxonomy& known = entry(taxonomies_, name.space);
  if (known.name.empty()) known = identify(name);
  return known;
}

void Report::require_complete() const {
  if (facts_.empty()) throw Error(ErrorKind::unparsable, "the XBRL report has no facts");
  const auto missing = [](Text kind, Text id) {
    return Error(ErrorKind::unparsable, "the {} {} is not defined; a file of the report may be missing", kind,
                 excerpt(id));
  };
  for (const auto& [id, context] : contexts_) {
    if (!context.is_defined) throw missing("context", id);
  }
  for (const auto& [id, unit] : units_) {
    if (unit.empty()) throw missing("unit", id);
  }
}

bool ResourceReader::claims(const XmlElement& element) const {
  return is_reading() || ((element.local == "context" || element.local == "unit") && element.space == instance_space);
}

void ResourceReader::start(const XmlElement& element, const XmlScope& scope) {
  if (depth_++ == 0) id_ = element.attribute("id").value_or("");
  if (!axis_.empty()) return;  // inside a typed member, whose value is all its text
  text_.clear();
  if (const auto axis = element.attribute("dimension")) axis_ = qualified(scope.resolve(*axis));
  if (element.local == "unitDenominator") unit_ += '/';
}

void ResourceReader::end(const XmlName& name, const XmlScope& scope) {
  const Text value = trim(text_);
  if (--depth_ == 0) {
    name.local == "context" ? end_context() : end_unit();
  } else if (name.local == "explicitMember") {
    members_[std::exchange(axis_, {})] = qualified(scope.resolve(value));
  } else if (name.local == "typedMember") {
    members_[std::exchange(axis_, {})] = value;
  } else if (name.space != instance_space) {
    return;
  } else if (name.local == "identifier") {
    context_.cik = parse_number(value);
  } else if (name.local == "startDate") {
    context_.start = period_date(value, false);
  } else if (name.local == "endDate") {
    context_.end = period_date(value, true);
  } else if (name.local == "instant") {
    context_.start = context_.end = period_date(value, true);
  } else if (name.local == "measure") {
    unit_.append(unit_.empty() || unit_.ends_with('/') ? "" : "*").append(value.substr(value.find(':') + 1));
  }
}

std::string ResourceReader::qualified(const XmlName& name) {
  return fmt::format("{}:{}", report_.taxonomy(name).name, name.local);
}

void ResourceReader::end_context() {
  context_.is_defined = true;
  if (!members_.empty()) context_.dimensions = to_text(Json(std::exchange(members_, {})));
  Context& known = report_.context(id_);
  if (known.is_defined && known != context_) {
    throw Error(ErrorKind::unparsable, "the context {} is defined in two ways", excerpt(id_));
  }
  known = std::exchange(context_, {});
}

void ResourceReader::end_unit() {
  std::string& known = report_.unit(id_);
  if (!known.empty() && known != unit_) {
    throw Error(ErrorKind::unparsable, "the unit {} is defined in two ways", excerpt(id_));
  }
  known = std::exchange(unit_, {});
}

}  // namespace headwater::sec::xbrl
