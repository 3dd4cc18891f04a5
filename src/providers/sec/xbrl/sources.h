#pragma once

#include <vector>

#include "providers/sec/filing/submission.h"

namespace headwater::sec::xbrl {

enum class Syntax : std::uint8_t { instance, inline_xbrl };

// Which kind of XBRL a file is, by the namespaces that its start declares.
Maybe<Syntax> syntax_of(Text file);

// Whether this is one XBRL file, with or without the tags that it had in its submission.
bool is_lone_file(const Bytes& file);

// The documents from which one report is read.
struct Source {
  Syntax syntax;
  std::vector<const Submission::Document*> documents;
};

// Each report of a filing, once and in the filing's order. Where EDGAR has extracted an instance from inline
// documents, that instance stands for them: it is the SEC's own reading.
std::vector<Source> sources_in(const Submission& submission);

// The standard taxonomies that those reports declare, as in "dei 2024,us-gaap 2024".
std::string taxonomy_versions(const std::vector<Source>& sources);

}  // namespace headwater::sec::xbrl
