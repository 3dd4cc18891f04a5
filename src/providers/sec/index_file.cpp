#include "providers/sec/index_file.h"

#include <algorithm>
#include <tuple>

#include "base/strings.h"
#include "formats/delimited.h"
#include "formats/gzip.h"
#include "formats/text.h"
#include "formats/zip.h"
#include "providers/sec/edgar.h"
#include "providers/sec/tables.h"

namespace headwater::sec {
namespace {

constexpr int most_heading_lines = 40;

struct Entry {
  Text accession;
  Integer cik;
  Text form;
  Date filed;
  Text name;

  [[nodiscard]] auto key() const { return std::tie(accession, cik, form); }
};

class Lines {
 public:
  explicit Lines(Text text) : rest_(text), ending_(text.contains('\n') ? '\n' : '\r') {}

  bool next() {
    if (rest_.empty()) return false;
    line_ = rest_.substr(0, rest_.find(ending_));
    rest_.remove_prefix(std::min(line_.size() + 1, rest_.size()));
    ++number_;
    return true;
  }
  [[nodiscard]] Text line() const { return trim(line_); }
  [[nodiscard]] int number() const { return number_; }

 private:
  Text rest_, line_;
  char ending_;
  int number_ = 0;
};

// The columns' widths have changed over the years, so a padded index is read by where its heading puts them.
struct Layout {
  bool has_bars = false;
  bool form_is_first = false;
  std::size_t second_column = 0;
};

// Stops at the line of dashes that the rows follow.
Maybe<Layout> read_layout(Lines& lines) {
  Maybe<Layout> layout;
  while (lines.next() && lines.number() <= most_heading_lines) {
    const Text line = lines.line();
    if (layout && line.starts_with("-----")) return layout;
    const auto heading = to_lower(line);
    const auto form = heading.find("form type");
    const auto name = heading.find("company name");
    if (form != Text::npos && name != Text::npos) layout = {line.contains('|'), form < name, std::max(form, name)};
  }
  return {};
}

// Cuts the last field off `line`.
Text take_last(Text& line, char separator) {
  const auto cut = line.rfind(separator);
  if (cut == Text::npos) throw Error(ErrorKind::unparsable, "the row has too few fields; the file may be cut off");
  const Text field = trim(line.substr(cut + 1));
  line = trim(line.substr(0, cut));
  return field;
}

// Daily files of the 1990s write the year with two digits.
Date read_date(Text field) {
  return field.size() == 6 ? checked_date("19" + std::string(field), "Date Filed") : checked_date(field, "Date Filed");
}

// Both may hold single spaces. A gap of two parts them, unless the first fills its column; a name may have a gap too.
std::pair<Text, Text> split_form_and_name(Text both, const Layout& layout) {
  const auto column = std::min(layout.second_column, both.size());
  if (layout.form_is_first) {
    const auto cut = std::min({both.find("  "), both.find(' ', column - 1), both.size()});
    return {both.substr(0, cut), trim(both.substr(cut))};
  }
  constexpr std::size_t longest_form = 20;
  const auto gap = both.rfind("  ");
  const auto cut = gap != Text::npos && both.size() - gap <= longest_form + 2 ? gap : column;
  return {trim(both.substr(cut)), trim(both.substr(0, cut))};
}

// From the right, where the fields are plain: a name may hold anything, a bar included.
Entry read_entry(Text line, const Layout& layout) {
  const char separator = layout.has_bars ? '|' : ' ';
  const Text path = take_last(line, separator);
  if (!path.ends_with(".txt")) {
    throw Error(ErrorKind::unparsable, "the row ends in {}, not a file name; the file may be cut off", excerpt(path));
  }
  const Text file = path.substr(path.rfind('/') + 1);
  Entry entry{.accession = checked_accession(file.substr(0, file.size() - 4)),
              .filed = read_date(take_last(line, separator))};
  Text cik;
  if (layout.has_bars) {
    entry.form = take_last(line, '|');
    if (!line.contains('|')) throw Error(ErrorKind::unparsable, "the row has too few fields");
    cik = trim(line.substr(0, line.find('|')));
    entry.name = trim(line.substr(line.find('|') + 1));
  } else {
    cik = take_last(line, ' ');
    std::tie(entry.form, entry.name) = split_form_and_name(line, layout);
  }
  const auto number = parse_cik(cik);
  if (!number) throw Error(ErrorKind::missing_identifier, "{} is not a CIK", excerpt(cik));
  if (entry.form.empty()) throw Error(ErrorKind::missing_identifier, "the row has no form");
  entry.cik = *number;
  return entry;
}

}  // namespace

std::shared_ptr<const Body> unpacked_index(const std::shared_ptr<const Body>& file) {
  if (is_gzip(file->start(3))) {
    const Bytes packed = file->bytes();
    return std::make_shared<MemoryBody>(gunzip(packed.view()));
  }
  // The directory of a bulk archive is too long to be loaded only for this.
  if (!ZipArchive::begins(*file) || !file->start(64).contains(".idx")) return file;
  const ZipArchive archive(file);
  return archive.size() == 1 ? std::make_shared<MemoryBody>(archive.read(0)) : file;
}

Maybe<IndexHeading> read_index_heading(Text opening) {
  if (Lines lines(opening); !read_layout(lines)) return {};
  IndexHeading heading{.kind = IndexHeading::Kind::quarterly};
  for (Lines lines(opening); lines.next() && !lines.line().starts_with("-----");) {
    const auto line = to_lower(lines.line());
    if (line.contains("daily index")) heading.kind = IndexHeading::Kind::daily;
    if (line.contains("xbrl index")) heading.kind = IndexHeading::Kind::xbrl;
    if (!line.starts_with("last data received:")) continue;
    const auto readings = date_readings(trim(Text(line).substr(line.find(':') + 1)));
    if (readings.size() == 1) heading.last_day = readings.front();
  }
  return heading;
}

std::set<Date> parse_index_file(const Bytes& file, const Dating& public_at, Sink& sink) {
  const Bytes text = decode_text(file);
  Lines lines(text.view());
  const auto layout = read_layout(lines);
  if (!layout) {
    throw Error(ErrorKind::unparsable, "the body is not an EDGAR index: it begins {}", excerpt(trim(text.view()), 40));
  }
  std::vector<Entry> entries;
  while (lines.next()) {
    try {
      if (!lines.line().empty()) entries.push_back(read_entry(lines.line(), *layout));
    } catch (const Error& error) {
      throw error.within(fmt::format("line {}", lines.number()));
    }
  }
  // Rows repeat. The latest date of a key is kept, which cannot leak the future.
  std::ranges::sort(entries, [](const Entry& a, const Entry& b) {
    return std::tuple(a.key(), b.filed, a.name) < std::tuple(b.key(), a.filed, b.name);
  });
  entries.erase(std::ranges::unique(entries, {}, &Entry::key).begin(), entries.end());

  std::set<Date> dates;
  auto rows = sink.rows(index_entries);
  rows.expect(entries.size());
  for (const auto& [accession, cik, form, filed, name] : entries) {
    if (const auto time = public_at(filed)) rows.add(accession, cik, form, filed, unless_empty(name), *time);
    dates.insert(filed);
  }
  return dates;
}

}  // namespace headwater::sec
