#include "providers/sec/filing/filing_fetch.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>
#include <set>
#include <vector>

#include "base/hash.h"
#include "base/strings.h"
#include "providers/sec/filing/document_text.h"
#include "providers/sec/filing/filing_unit.h"
#include "providers/sec/filing/items.h"
#include "providers/sec/filing/tables.h"
#include "providers/sec/tables.h"
#include "providers/sec/xbrl/sources.h"

namespace headwater::sec {
namespace {

class FilingWriter {
 public:
  FilingWriter(const Submission& submission, Text accession, Instant fetched_at, Sink& sink)
      : submission_(submission),
        header_(submission.header()),
        accession_(accession),
        year_(accession_year(accession)),
        public_at_(header_.public_at().value_or(fetched_at)),
        sink_(sink) {}

  void add_header() {
    const auto reports = xbrl::sources_in(submission_);
    sink_.rows(filing_headers)
        .add(accession_, year_, header_.company(), header_.form, header_.filed, header_.period, header_.accepted,
             unless_empty(item_numbers()), std::ssize(submission_.documents()), header_.stated_documents,
             !reports.empty(), unless_empty(xbrl::taxonomy_versions(reports)), public_at_);
  }

  // A fund is listed once for each of its file numbers, of which the first is kept.
  void add_parties() {
    std::set<std::tuple<Integer, Text, Text>> seen;
    for (const auto& party : header_.parties) {
      const Integer cik = party.cik.value_or(0);
      const Text form = party.form.empty() ? header_.form : party.form;
      if (!seen.emplace(cik, party.role, form).second) continue;
      sink_.rows(filing_parties)
          .add(accession_, cik, party.role, form, year_, unless_empty(party.name), unless_empty(party.file_number),
               public_at_);
    }
    sink_.complete(filing_parties, keys_of_filing(filing_parties, accession_));
  }

  // A document that cannot be decoded is quarantined alone.
  void add_documents(const Reply& reply) {
    std::size_t added = 0;
    for (const auto& [index, document] : std::views::enumerate(submission_.documents())) {
      sink_.member(reply, fmt::format("document {}", index + 1), [&] {
        add_document(index + 1, document);
        ++added;
      });
    }
    if (added == submission_.documents().size()) sink_.complete(documents, keys_of_filing(documents, accession_));
  }

 private:
  void add_document(Integer position, const Submission::Document& document) {
    const Bytes content = submission_.content(document);
    Maybe<std::string> text;
    const bool wants_text = position == 1 || document.type.starts_with("EX-99");
    if (wants_text && content.size() <= most_bytes_for_text) {
      text = text_of(document, content);
    } else if (wants_text) {
      sink_.warn(documents, "text_too_long",
                 fmt::format("document {} of {} is over {}, so its text is left to `document cat --text`", position,
                             accession_, format_size(most_bytes_for_text)));
    }
    sink_.rows(documents).add(accession_, position, year_, document.type, unless_empty(document.filename),
                              unless_empty(document.description), content.size(), sha256(MemoryBody(content)), text,
                              public_at_);
  }

  std::string item_numbers() {
    std::vector<Text> numbers;
    for (const Text item : header_.items) {
      const bool is_title = !is_digit(item.front());
      if (is_title && !header_.form.starts_with("8-K")) continue;
      const auto number = is_title ? item_number(item, header_.filed.value_or(all_days.last)) : item;
      if (!number) sink_.warn(filing_headers, "unknown_item", fmt::format("{} has {}", accession_, excerpt(item)));
      if (number && !std::ranges::contains(numbers, *number)) numbers.push_back(*number);
    }
    return fmt::to_string(fmt::join(numbers, ","));
  }

  const Submission& submission_;
  const FilingHeader& header_;
  Text accession_;
  Integer year_;
  Instant public_at_;
  Sink& sink_;
};

class FilingFetch final : public Job {
 public:
  explicit FilingFetch(Selection selection) : selection_(std::move(selection)) {}

  [[nodiscard]] Info info() const override {
    return {.name = "sec_filing_fetch", .parser_version = 2, .tables = {&filing_headers, &filing_parties, &documents}};
  }

  void plan(Planner& planner) const override {
    const auto ciks = selection_.wanted_ciks(planner);
    std::set<std::string, std::less<>> judged;
    // The histories come first, because only they give a filing's items.
    for (const Table* list : std::initializer_list<const Table*>{&filings, &index_entries}) {
      planner.new_rows(*list, [&](const Rows& rows) {
        const Cells& accession = rows.at("accession");
        const Cells& cik = rows.at("cik");
        const Cells& form = rows.at("form");
        const Cells& filed = rows.at("filing_date");
        for (const RowIndex row : rows.all()) {
          const Date day = from_day_number(filed.word(row));
          if (day < planner.days().first || !(selection_.all_companies || ciks.contains(cik.word(row))) ||
              !selection_.wants_form(form.text(row)) || !judged.emplace(accession.text(row)).second) {
            continue;
          }
          if (list == &filings && !selection_.wants_items(rows.at("items").text(row))) continue;
          planner.want(filing_unit(accession.text(row), day, cik.word(row)));
        }
      });
    }
  }

  std::vector<Reply> fetch(const Task& task, Session& session) const override {
    return {session.get(submission_request(task.units.front()))};
  }

  void parse(const Capture& capture, std::size_t /*part*/, Sink& sink) const override {
    if (settle_if_missing(capture, sink)) return;
    const Reply& reply = capture.replies.front();
    const Text accession = capture.task.units.front().key;
    const Submission submission(reply.body->bytes());
    submission.require_accession(accession);
    FilingWriter writer(submission, accession, reply.time, sink);
    writer.add_header();
    writer.add_parties();
    writer.add_documents(reply);
  }

  [[nodiscard]] std::optional<Import> adopt(const File& file) const override {
    return xbrl::is_lone_file(file.body->bytes()) ? std::nullopt : adopt_submission(file);
  }

  [[nodiscard]] std::optional<Bytes> document(const std::vector<Reply>& replies, std::int64_t position,
                                              bool as_text) const override {
    const Submission submission(replies.front().body->bytes());
    const auto& all = submission.documents();
    if (position < 1 || position > std::ssize(all)) {
      throw Error(ErrorKind::usage, "the filing has {}, so none is at {}", format_count(std::ssize(all), "document"),
                  position)
          .with_hint("positions count from 1; the table sec_documents lists them");
    }
    const auto& wanted = all[position - 1];
    Bytes content = submission.content(wanted);
    if (!as_text) return content;
    if (auto text = text_of(wanted, content)) return Bytes(*std::move(text));
    throw Error(ErrorKind::usage, "document {}, {}, is binary and has no plain text", position,
                excerpt(wanted.filename))
        .with_hint("leave out --text, and send the output to a file");
  }

 private:
  Selection selection_;
};

}  // namespace

std::shared_ptr<const Job> filing_fetch(Selection selection) {
  return std::make_shared<FilingFetch>(std::move(selection));
}

}  // namespace headwater::sec
