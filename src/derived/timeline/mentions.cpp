#include "derived/timeline/mentions.h"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <set>

#include "base/strings.h"
#include "derived/companies/load.h"
#include "derived/index/article_index.h"
#include "formats/text.h"

namespace headwater {
namespace {

constexpr std::size_t most_words_in_a_name = 5;

struct Mention {
  Text written;
  Resolution found;
};

std::vector<Text> words_in(Text text) {
  std::vector<Text> words;
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  std::size_t start = 0;
  for (std::size_t next = 0; next < text.size();) {
    const std::size_t at = next;
    UChar32 character = 0;
    U8_NEXT(bytes, next, text.size(), character);  // NOLINT: ICU's macro
    if (character == '&' || u_isalnum(character) != 0) continue;
    if (at > start) words.push_back(text.substr(start, at - start));
    start = next;
  }
  // A text that is cut short may end inside a longer name.
  if (start < text.size()) words.push_back(text.substr(start));
  if (text.ends_with("...") && !words.empty()) words.pop_back();
  return words;
}

// Empty if it ends in none. 우, which marks a preferred share, is no particle.
Text without_particle(Text name) {
  static const auto particles =
      split("으로 부터 까지 에서 에게 보다 처럼 뿐만 이나 은 는 이 가 을 를 의 와 과 도 에 로 나 만 서", ' ');
  const auto found = std::ranges::find_if(particles, [&](Text particle) { return name.ends_with(particle); });
  return found == particles.end() ? "" : name.substr(0, name.size() - found->size());
}

// A name may also be a common word or a group's, so a doubtful one needs an alias, a legal form or its stock code.
bool is_convincing(const Mention& mention, Text text) {
  static const auto doubtful = split(
      "삼성 롯데 한화 두산 효성 현대 sk lg gs cj ls target block match gap news snap ball visa southern "
      "progressive team open global first general national international united american korea",
      ' ');
  const auto& [written, found] = mention;
  const Text before = trim(text.substr(0, written.data() - text.data()));
  const Text after = text.substr(written.data() + written.size() - text.data());
  const Text code = found.company->stock_code;
  const bool has_form =
      before.ends_with("(주)") || before.ends_with("㈜") || after.starts_with("(주)") || after.starts_with("㈜");
  if (found.rule.starts_with("alias") || has_form || (code.size() > 2 && after.substr(0, 20).contains(code)))
    return true;
  if (std::ranges::contains(doubtful, to_lower(written)) || (written[0] >= 'a' && written[0] <= 'z')) return false;
  if (code.empty()) return display_width(written) >= 10;
  const bool is_subject = before.empty() && after.starts_with(',');  // as Korean headlines open
  return display_width(written) > 4 || is_subject;
}

// The longest name that starts at the first of `words`, and how many of them it takes.
std::pair<Mention, std::size_t> longest_name(const Directory& directory, std::span<const Text> words, Date day) {
  for (auto count = std::min(words.size(), most_words_in_a_name); count > 0; --count) {
    const Text phrase(words.front().begin(), words[count - 1].end());
    if (phrase.find_first_of(",;:()[]\"\n") != Text::npos || phrase.contains("·") || phrase.contains("…")) continue;
    for (Text name = phrase; !name.empty() && !name.ends_with(' '); name = without_particle(name)) {
      auto found = directory.resolve(name, day, NameScope::news);
      if (found.result != Resolution::Result::unmatched) return {{name, std::move(found)}, count};
    }
  }
  return {{}, 1};
}

std::vector<Mention> mentions_in(const Directory& directory, Text text, Date day) {
  std::vector<Mention> mentions;
  const auto words = words_in(text);
  for (std::span rest(words); !rest.empty();) {
    auto [mention, taken] = longest_name(directory, rest, day);
    if (mention.found.company != nullptr && is_convincing(mention, text)) mentions.push_back(std::move(mention));
    rest = rest.subspan(taken);
  }
  return mentions;
}

using MentionRows = RowWriter<Text, Text, Text, Text, Text>;

void find_in_all(const ComputedTable::Inputs& inputs, MentionRows rows) {
  if (inputs.rows.empty()) return;
  const Directory directory = load_directory(inputs.workspace, inputs.clocks);
  for (const Report::Row& row : inputs.rows) {
    const auto text = [&](std::size_t column) { return row[column].get<Text>(); };
    for (const auto& [company, field, written, rule] :
         mentions_in_article(directory, text(2), text(3), utc_date(from_micros(row[1]))))
      rows.add(text(0), company->id, field, written, rule);
  }
}

void take_from(ArticleIndex& index, const Workspace& workspace, MentionRows rows) {
  index.refresh(workspace);
  if (index.size() == 0) return;
  index.refresh_mentions(load_directory(workspace), workspace.interrupt);
  for (const auto& [article_id, company_id, field, written, rule] : index.mentions())
    rows.add(article_id, company_id, field, written, rule);
}

}  // namespace

std::vector<ArticleMention> mentions_in_article(const Directory& directory, Text title, Text opening, Date day) {
  std::vector<ArticleMention> all;
  for (const auto& [field, text] : {std::pair{"title", title}, {"summary", opening}}) {
    for (const auto& [written, found] : mentions_in(directory, text, day)) {
      if (!std::ranges::contains(all, found.company, &ArticleMention::company))
        all.emplace_back(found.company, field, written, found.rule);
    }
  }
  return all;
}

ComputedTable company_mentions(ArticleIndex* index) {
  const auto texts = fmt::format(
      "select article_id, epoch_us(coalesce(published_at, collected_at)) as micros, coalesce(title, '') as headline, "
      "left(coalesce(summary, snippet, ''), {}) as opening from _items",
      summary_characters_read);
  const auto compute = [index](const ComputedTable::Inputs& inputs, MentionRows rows) {
    index == nullptr ? find_in_all(inputs, rows) : take_from(*index, inputs.workspace, rows);
  };
  return computed_table(
      "company_mentions", "The companies that each article names in its title or at the start of its summary.",
      index == nullptr ? texts : "", compute, key<Text>("article_id", "the article"),
      key<Text>("company_id", "the company"), column<Text>("field", "title, or else summary"),
      column<Text>("written", "the name as it stands there"), column<Text>("rule", "what matched it"));
}

}  // namespace headwater
