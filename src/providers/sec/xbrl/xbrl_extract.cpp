#include "providers/sec/xbrl/xbrl_extract.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/quantities.h"
#include "base/strings.h"
#include "providers/sec/filing/filing_unit.h"
#include "providers/sec/xbrl/inline.h"
#include "providers/sec/xbrl/instance.h"
#include "providers/sec/xbrl/sources.h"
#include "providers/sec/xbrl/tables.h"

namespace headwater::sec {
namespace {

using xbrl::Syntax;

struct NamedFile {
  std::string name;
  Bytes content;
};

class FactWriter {
 public:
  FactWriter(Text accession, Instant public_at, Sink& sink)
      : accession_(accession),
        year_(accession_year(accession)),
        public_at_(public_at),
        sink_(sink),
        rows_(sink.rows(xbrl_facts)) {
    sink.complete(xbrl_facts, keys_of_filing(xbrl_facts, accession));
  }

  // A fact that cannot be read keeps its row, with no value, and the report is quarantined so that someone looks.
  void add_report(Syntax syntax, const std::vector<NamedFile>& files, const Reply& origin) {
    xbrl::Report report;
    read(syntax, files, report);
    sink_.from(origin);
    rows_.expect(report.facts().size());
    unread_.clear();
    for (const auto& fact : report.facts()) add(fact);
    if (unread_.empty()) return;
    sink_.member(origin, files.front().name, [&] {
      throw Error(ErrorKind::unparsable, "{} left without a value; {}", format_count(std::ssize(unread_), "fact"),
                  unread_.front());
    });
  }

 private:
  static void read(Syntax syntax, const std::vector<NamedFile>& files, xbrl::Report& report) {
    xbrl::InlineReader pages(report);
    for (const auto& [name, content] : files) {
      try {
        syntax == Syntax::instance ? read_instance(content.view(), report) : pages.read(content.view());
      } catch (const Error& error) {
        throw error.within(excerpt(name));
      }
    }
    pages.finish();
    report.require_complete();
  }

  void add(const xbrl::Fact& fact) {
    std::string error = fact.error;
    Maybe<Decimal38> value;
    Maybe<Text> text;
    if (!fact.is_nil && error.empty()) text = trim(fact.value);
    if (text && fact.unit != nullptr) value = read_figure(text, error);
    ++position_;
    if (!error.empty() && !text) unread_.push_back(fmt::format("fact {}, {}: {}", position_, fact.name, error));
    const auto& context = *fact.context;
    rows_.add(accession_, position_, year_, context.cik, fact.taxonomy->name, unless_empty(fact.taxonomy->version),
              fact.name, context.start, context.end, fact.unit != nullptr ? Maybe<Text>(*fact.unit) : std::nullopt,
              unless_empty(context.dimensions), unless_empty(fact.decimals), value, text, fact.is_nil,
              unless_empty(error), unless_empty(fact.id), public_at_);
  }

  // Leaves `text` only for a figure that has more digits than the column, which is never rounded.
  Maybe<Decimal38> read_figure(Maybe<Text>& text, std::string& error) {
    const Text figure = *std::exchange(text, {});
    try {
      return parse_decimal<Decimal38>(figure);
    } catch (const Error& fault) {
      error = fault.what();
      if (fault.kind() != ErrorKind::schema_violation) return {};
      text = figure;
      sink_.warn(xbrl_facts, "figure_does_not_fit", fmt::format("{}: {}; it is kept in `text`", accession_, error));
      return {};
    }
  }

  Text accession_;
  Integer year_, position_ = 0;
  Instant public_at_;
  Sink& sink_;
  decltype(sink_.rows(xbrl_facts)) rows_;
  std::vector<std::string> unread_;
};

// The first reply is the submission, and any others are documents that were ill-formed in it.
void extract_from_submission(const Capture& capture, Sink& sink) {
  const Unit& unit = capture.task.units.front();
  const Reply& whole = capture.replies.front();
  const Submission submission(whole.body->bytes());
  submission.require_accession(unit.key);
  const auto sources = xbrl::sources_in(submission);
  if (sources.empty()) return sink.settle(unit, Outcome::empty, "the filing has no XBRL");
  FactWriter writer(unit.key, submission.header().public_at().value_or(whole.time), sink);
  for (const auto& [syntax, parts] : sources) {
    std::vector<NamedFile> files;
    const Reply* origin = &whole;
    for (const auto* part : parts) {
      const auto alone = std::ranges::find(capture.replies, document_request(unit, part->filename), &Reply::request);
      const bool came_alone = alone != capture.replies.end() && alone->ok();
      if (came_alone) origin = &*alone;
      files.emplace_back(part->filename,
                         came_alone ? without_document_tags(alone->body->bytes()) : submission.content(*part));
    }
    writer.add_report(syntax, files, *origin);
  }
  sink.settle(unit, Outcome::collected, xbrl::taxonomy_versions(sources));
}

// Such a file says nothing of when it became public.
void extract_from_file(const Capture& capture, Sink& sink) {
  const Reply& reply = capture.replies.front();
  const Bytes file = without_document_tags(reply.body->bytes());
  const Text url = reply.request.url;
  FactWriter(capture.task.units.front().key, reply.time, sink)
      .add_report(xbrl::syntax_of(file.view()).value_or(Syntax::instance),
                  {{std::string(url.substr(url.rfind('/') + 1)), file}}, reply);
}

// A filing's facts are done for one accession and one version of its taxonomies.
std::string edition_of(Text taxonomy_versions) { return std::string(unless_empty(taxonomy_versions).value_or("none")); }

// Nothing unless the submission is whole. Its fault is for the job that fetches filings to report.
Maybe<std::string> edition_in(const Bytes& file) {
  try {
    const Submission submission(file);
    if (submission.header().form.empty()) return {};
    return edition_of(xbrl::taxonomy_versions(xbrl::sources_in(submission)));
  } catch (const Error&) {
    return {};
  }
}

std::optional<Job::Import> adopt_whole_submission(const Job::File& file) {
  auto edition = edition_in(file.body->bytes());
  auto adopted = edition ? adopt_submission(file) : std::nullopt;
  if (edition && adopted) adopted->task.units.front().edition = *std::move(edition);
  return adopted;
}

class XbrlExtract final : public Job {
 public:
  [[nodiscard]] Info info() const override {
    return {.name = "sec_xbrl_extract", .parser_version = 2, .tables = {&xbrl_facts}, .whole_by_default = true};
  }

  void plan(Planner& planner) const override {
    planner.new_rows(filing_headers, [&](const Rows& rows) {
      for (const RowIndex row : rows.all()) {
        const auto word = [&](Text column) {
          return rows.at(column).is_null(row) ? Maybe<Integer>() : rows.at(column).word(row);
        };
        Unit unit =
            filing_unit(rows.at("accession").text(row), word("filing_date").transform(from_day_number), word("cik"));
        const bool is_too_old = unit.days && unit.days->last < planner.days().first;
        if (is_too_old || !planner.is_own("sec_filing_fetch", unit.key)) continue;
        unit.edition = edition_of(rows.at("taxonomy_versions").text(row));
        if (word("has_xbrl") == 0) unit.params.emplace_back(without_xbrl, "");
        planner.want(std::move(unit));
      }
    });
  }

  [[nodiscard]] std::vector<Task> batch(std::vector<Unit> owed) const override {
    auto tasks = Job::batch(std::move(owed));
    for (auto& task : tasks) task.requests = 0;
    return tasks;
  }

  std::vector<Reply> fetch(const Task& task, Session& session) const override {
    const Unit& unit = task.units.front();
    if (find_param(unit.params, without_xbrl)) return {};
    auto replies = session.stored("sec_filing_fetch", unit.key);
    if (replies.empty()) replies = {session.get(submission_request(unit))};  // its raw was pruned
    if (!replies.front().ok()) return replies;
    // Submissions of 2008 to 2011 fold long lines, which breaks XML that is sound when it is fetched alone.
    const Submission submission(replies.front().body->bytes());
    for (const auto& source : xbrl::sources_in(submission)) {
      for (const auto* part : source.documents) {
        const Bytes content = submission.content(*part);
        if (!is_well_formed_xml(content.view())) replies.push_back(session.get(document_request(unit, part->filename)));
      }
    }
    return replies;
  }

  void parse(const Capture& capture, std::size_t /*part*/, Sink& sink) const override {
    if (capture.replies.empty())
      return sink.settle(capture.task.units.front(), Outcome::empty, "the filing has no XBRL");
    if (settle_if_missing(capture, sink)) return;
    capture.replies.front().request.role == "document" ? extract_from_file(capture, sink)
                                                       : extract_from_submission(capture, sink);
  }

  [[nodiscard]] std::optional<Import> adopt(const File& file) const override {
    if (!xbrl::is_lone_file(file.body->bytes())) return adopt_whole_submission(file);
    const auto accession = given_accession(file);
    if (!accession) {
      throw Error(ErrorKind::usage, "an XBRL file does not say which filing it belongs to")
          .with_hint("give its accession, as in --accession 0000320193-24-000123");
    }
    const Unit unit = filing_unit(*accession, {}, {});
    return Import{{.units = {unit}}, document_request(unit, file.name)};
  }

 private:
  static constexpr Text without_xbrl = "without_xbrl";  // so that the filing need not be read, or fetched again
};

}  // namespace

std::shared_ptr<const Job> xbrl_extract() { return std::make_shared<XbrlExtract>(); }

}  // namespace headwater::sec
