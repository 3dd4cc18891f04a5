// Does in memory what baseline_edgartools.py does, with the product's own code, and prints the same JSON.
// Usage: read-filings text|split FILE...

#include <fmt/format.h>

#include <ctime>
#include <span>

#include "base/hash.h"
#include "job/sink.h"
#include "providers/sec/filing/document_text.h"
#include "providers/sec/filing/filing_unit.h"
#include "providers/sec/filing/submission.h"
#include "providers/sec/xbrl/xbrl_extract.h"
#include "storage/file.h"

namespace headwater::sec {
namespace {

std::size_t read_documents(const Submission& submission, bool with_text) {
  for (const auto& document : submission.documents()) {
    const Bytes content = submission.content(document);
    sha256(MemoryBody(content));
    const bool has_text = &document == &submission.documents().front() || document.type.starts_with("EX-99");
    if (with_text && has_text) text_of(document, content);
  }
  return submission.documents().size();
}

// The job's own `parse`, down to typed rows.
std::size_t read_facts(const Bytes& file, Text accession) {
  static const auto job = xbrl_extract();
  const Capture capture{.task = {.units = {filing_unit(accession, {}, {})}},
                        .replies = {{.status = 200, .body = std::make_shared<MemoryBody>(file)}}};
  Sink sink(capture);
  job->parse(capture, 0, sink);
  const auto outputs = std::move(sink).finish().outputs;
  return outputs.empty() ? 0 : outputs.front().rows.size();
}

void read_all(bool with_text, std::span<char*> paths) {
  const std::clock_t began = std::clock();
  std::size_t documents = 0;
  std::size_t facts = 0;
  for (const Path path : paths) {
    const Bytes file = read_file(path);
    documents += read_documents(Submission(file), with_text);
    facts += read_facts(file, path.stem().string());
  }
  fmt::println(R"({{"cpu": {}, "documents": {}, "facts": {}}})",
               static_cast<double>(std::clock() - began) / CLOCKS_PER_SEC, documents, facts);
}

}  // namespace
}  // namespace headwater::sec

int main(int count, char** arguments) {  // NOLINT(bugprone-exception-escape): any error voids the run
  if (count < 3) return 2;
  headwater::sec::read_all(std::string_view(arguments[1]) == "text", std::span(arguments, count).subspan(2));
}
