// Does in memory what edgartools or feedparser does in a benchmark, with the product's own code and down to typed rows.
// It prints the CPU seconds, less those of its start-up, and what it found. Usage: read-files text|split|feeds FILE...

#include <fmt/format.h>

#include <ctime>
#include <span>

#include "base/hash.h"
#include "job/sink.h"
#include "providers/news/news.h"
#include "providers/sec/filing/document_text.h"
#include "providers/sec/filing/filing_unit.h"
#include "providers/sec/filing/submission.h"
#include "providers/sec/xbrl/xbrl_extract.h"
#include "storage/file.h"

namespace headwater {
namespace {

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

std::size_t count_rows(const Job& job, const Unit& unit, const Bytes& file) {
  const Reply reply{{"https://example.com/file"}, 200, {}, wall_clock(), {}, std::make_shared<MemoryBody>(file)};
  const Capture capture{reply.time, {.units = {unit}}, {reply}};
  Sink sink(capture);
  job.parse(capture, 0, sink);
  const auto outputs = std::move(sink).finish().outputs;
  return outputs.empty() ? 0 : outputs.front().rows.size();
}

std::size_t count_documents(const sec::Submission& submission, bool with_text) {
  for (const auto& document : submission.documents()) {
    const Bytes content = submission.content(document);
    sha256(MemoryBody(content));
    const bool has_text = &document == &submission.documents().front() || document.type.starts_with("EX-99");
    if (with_text && has_text) sec::text_of(document, content);
  }
  return submission.documents().size();
}

void read_filings(std::span<char*> paths, bool with_text) {
  const auto extract = sec::xbrl_extract();
  const double began = cpu_seconds();
  std::size_t documents = 0;
  std::size_t facts = 0;
  for (const Path path : paths) {
    const Bytes file = read_file(path);
    documents += count_documents(sec::Submission(file), with_text);
    facts += count_rows(*extract, sec::filing_unit(path.stem().string(), {}, {}), file);
  }
  fmt::println(R"({{"cpu": {}, "documents": {}, "facts": {}}})", cpu_seconds() - began, documents, facts);
}

void read_feeds(std::span<char*> paths) {
  auto settings = Settings::parse(Bytes(R"(url = "https://example.com/file")"), "settings", {});
  const MarketCalendar calendar;
  const auto poll = news::feed_provider().open({"feed", settings, calendar}).jobs.front();
  const double began = cpu_seconds();
  std::size_t items = 0;
  for (const Path path : paths) items += count_rows(*poll, {}, read_file(path));
  fmt::println(R"({{"cpu": {}, "items": {}}})", cpu_seconds() - began, items);
}

}  // namespace
}  // namespace headwater

int main(int count, char** arguments) {  // NOLINT(bugprone-exception-escape): any error voids the run
  if (count < 3) return 2;
  const std::string_view mode = arguments[1];
  const auto paths = std::span(arguments, count).subspan(2);
  mode == "feeds" ? headwater::read_feeds(paths) : headwater::read_filings(paths, mode == "text");
}
