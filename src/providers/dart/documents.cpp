#include "base/strings.h"
#include "formats/text.h"
#include "formats/zip.h"
#include "providers/dart/api.h"
#include "providers/dart/jobs.h"
#include "providers/dart/markup.h"
#include "providers/dart/tables.h"

namespace headwater::dart {
namespace {

struct Document {
  Text filename;
  std::size_t index;

  [[nodiscard]] bool is_markup() const {
    const auto name = to_lower(filename);
    return name.ends_with(".xml") || name.ends_with(".htm") || name.ends_with(".html");
  }
  // Documents declare UTF-8 whatever they hold, so the declaration is not passed on.
  [[nodiscard]] Bytes read(const ZipArchive& archive) const {
    return is_markup() ? decode_text(archive.read(index)) : archive.read(index);
  }
};

// By name, which puts N.xml before its attachments N_00760.xml.
std::vector<Document> documents_in(const ZipArchive& archive) {
  std::vector<Document> found;
  for (std::size_t index = 0; index < archive.size(); ++index) {
    const Text path = archive.member(index).name;
    const Text filename = path.substr(path.find_last_of("/\\") + 1);
    if (!filename.empty()) found.emplace_back(filename, index);
  }
  std::ranges::stable_sort(found, {}, &Document::filename);
  return found;
}

class DocumentFetch final : public Job {
 public:
  explicit DocumentFetch(Selection selection) : selection_(std::move(selection)) {}

  [[nodiscard]] Info info() const override { return {.name = "dart_document_fetch", .tables = {&documents}}; }

  // All rows and not only new ones, since a name in `companies` can come to mean another code.
  void plan(Planner& planner) const override {
    const auto chosen = selection_.corp_codes(planner);
    if (chosen.empty()) return;
    planner.rows(filings, [&](const Rows& rows) {
      const Cells &number = rows.at("rcept_no"), &company = rows.at("corp_code"), &date = rows.at("date");
      for (std::size_t row = 0; row < rows.size(); ++row) {
        if (!chosen.contains(company.text(row))) continue;
        const Date day = from_day_number(date.word(row));
        planner.want({.key = std::string(number.text(row)), .days = Days{day, day}});
      }
    });
  }

  std::vector<Reply> fetch(const Task& task, Session& session) const override {
    return {session.get(call("document.xml", {{"rcept_no", task.units.front().key}}))};
  }

  void parse(const Capture& capture, std::size_t /*part*/, Sink& sink) const override {
    const Unit& unit = capture.task.units.front();
    const Reply& reply = capture.replies.front();
    if (!ZipArchive::begins(*reply.body)) return sink.settle(unit, Outcome::failed, "DART has no file for this filing");
    const ZipArchive archive(reply.body);
    const Date day = unit.first_day();
    auto rows = sink.rows(documents);
    for (Integer position = 0; const Document& document : documents_in(archive)) {
      ++position;
      sink.member(reply, document.filename, [&] {
        const Bytes content = document.read(archive);
        const auto [title, text] = document.is_markup() ? read_markup(content.view()) : Readable();
        rows.add(unit.key, position, document.filename, unless_empty(title), unless_empty(text), day,
                 seoul().end_of(day));
      });
    }
  }

  [[nodiscard]] std::optional<Bytes> document(const std::vector<Reply>& replies, std::int64_t position,
                                              bool as_text) const override {
    const ZipArchive archive(replies.front().body);
    const auto all = documents_in(archive);
    if (position < 1 || position > std::ssize(all))
      throw Error(ErrorKind::usage, "the filing has {}", format_count(std::ssize(all), "document"));
    const Document& chosen = all[position - 1];
    if (as_text && !chosen.is_markup())
      throw Error(ErrorKind::usage, "{} is not text", excerpt(chosen.filename)).with_hint("leave out --text");
    const Bytes content = chosen.read(archive);
    return as_text ? Bytes(read_markup(content.view()).text + "\n") : content;
  }

 private:
  Selection selection_;
};

}  // namespace

std::shared_ptr<const Job> document_fetch(Selection selection) {
  return std::make_shared<DocumentFetch>(std::move(selection));
}

}  // namespace headwater::dart
