#include "providers/news/extraction.h"

#include <algorithm>
#include <array>
#include <map>
#include <ranges>
#include <unordered_set>

#include "base/strings.h"
#include "formats/web_text.h"
#include "providers/news/page_roles.h"

namespace headwater::news {
namespace {

using std::string;

// In Latin letters. A Korean or Chinese character says about as much as two.
double length_of(std::string_view text) {
  double length = 0;
  for (const unsigned char c : text) length += c >= 0xE3 ? 2 : c >= 0xC0 || (c > ' ' && c < 0x80) ? 1 : 0;
  return length;
}

// Text between two line breaks.
struct Line {
  const Node* block;  // the innermost that holds it
  string text{};
  double length = 0, linked = 0;

  [[nodiscard]] bool is_link() const { return linked > 0.8 * length; }
  // How much it looks like a paragraph. Short lines are labels as often as not.
  [[nodiscard]] double prose() const { return linked > 0.5 * length ? 0 : std::max(0.0, length - linked - 25); }
};

template <class Skip>
std::vector<Line> lines_of(const Node& scope, Skip skip) {
  std::vector<Line> lines{{&scope}};
  std::vector<const Node*> blocks{&scope};
  const Node* link_end = &scope;
  const auto break_line = [&] {
    if (lines.back().length > 0) lines.emplace_back();
    lines.back() = {blocks.back()};
  };
  for (const Node* node = &scope + 1; node < scope.after(); ++node) {
    while (node >= blocks.back()->after()) {
      blocks.pop_back();
      break_line();
    }
    if (node->is_text()) {
      const double length = length_of(node->text);
      lines.back().text += node->text;
      lines.back().length += length;
      lines.back().linked += node < link_end ? length : 0;
      continue;
    }
    const bool skipped = skip(*node);
    if (breaks_line(*node)) {
      if (!skipped && node->descendant_count > 0) blocks.push_back(node);
      break_line();
    }
    if (node->name == "a" && node->has_attribute("href")) link_end = node->after();
    if (skipped) node = node->after() - 1;
  }
  if (lines.back().length == 0) lines.pop_back();
  return lines;
}

bool is_cell(const Node& node) { return node.name == "td" || node.name == "th"; }

string joined(const std::vector<Line>& lines) {
  string text;
  const Node* last = nullptr;
  for (const Line& line : lines) {
    const auto words = single_spaced(line.text);
    if (words.empty()) continue;
    const bool next_cell =
        last != nullptr && last != line.block && is_cell(*last) && last->parent() == line.block->parent();
    text.append(last == nullptr ? "" : next_cell ? "\t" : "\n").append(words);
    last = line.block;
  }
  return text;
}

// Finds the element whose own paragraphs hold the most prose, widens that to take in the rest of a body that is split,
// and leaves out the furniture inside.
class BodyFinder {
 public:
  BodyFinder(const Node& root, string title) : root_(root), title_(std::move(title)), facts_(root.subtree().size()) {
    for (const Node& node : root.subtree()) {
      if (!node.is_text()) of(node).part = part_of(node);
    }
    measure();
  }

  string body() {
    const Node& best = best_block();
    const Node& scope = widened(best);
    auto lines = lines_of(scope, [&](const Node& node) { return is_left_out(node, best); });
    std::erase_if(lines, [&](const Line& line) { return is_noise(line); });
    // A heading at the end led into something that was left out.
    while (!lines.empty() && (is_heading(*lines.back().block) || lines.back().is_link())) lines.pop_back();
    return joined(lines);
  }

 private:
  struct Facts {
    Part part = Part::neutral;
    double length = 0, linked = 0, prose = 0;  // of all that it holds
    double clean_prose = 0;                    // outside any furniture in it
    double score = 0;                          // prose, counted less the deeper it lies
    double trust = 1;                          // falls inside furniture
  };

  Facts& of(const Node& node) { return facts_[&node - &root_]; }

  static bool is_heading(const Node& node) {
    return node.name.size() == 2 && node.name[0] == 'h' && is_digit(node.name[1]);
  }
  static bool is_paragraph(const Node& node) {
    return is_heading(node) ||
           std::ranges::contains(std::array{"p", "li", "ul", "ol", "blockquote", "pre", "tr", "tbody"}, node.name);
  }

  void measure() {
    for (const Line& line : lines_of(root_, [&](const Node& node) { return of(node).part == Part::unseen; })) {
      Facts& facts = of(*line.block);
      facts.length += line.length;
      facts.linked += line.linked;
      facts.prose += line.prose();
      facts.score = facts.clean_prose = facts.prose;
    }
    for (const Node& node : root_.subtree().subspan(1) | std::views::reverse) {
      const Facts& facts = of(node);
      Facts& parent = of(*node.parent());
      parent.length += facts.length;
      parent.linked += facts.linked;
      parent.prose += facts.prose;
      if (facts.part < Part::neutral) continue;
      parent.clean_prose += facts.clean_prose;
      parent.score += facts.score * (is_paragraph(node) ? 1 : 0.5);
    }
    for (const Node& node : root_.subtree().subspan(1)) {
      const Part part = of(node).part;
      const double own = part == Part::elsewhere ? 0.1 : part == Part::furniture ? 0.4 : 1;
      // A wrapper around the whole page is often named for something at its side.
      const bool is_wrapper = of(node).length > 0.8 * of(root_).length;
      of(node).trust = of(*node.parent()).trust * (is_wrapper ? 1 : own);
    }
  }

  const Node& best_block() {
    const auto merit = [&](const Node& node) {
      const Facts& facts = of(node);
      if (facts.length == 0 || is_paragraph(node)) return 0.0;
      return (facts.score + (facts.length / 1000)) * facts.trust * (1 - (facts.linked / facts.length)) *
             (facts.part == Part::body ? 1.5 : 1);
    };
    return *std::ranges::max_element(root_.subtree(), {}, merit);
  }

  // Adverts and pictures cut a body into blocks side by side. An ancestor is taken if it adds much prose and little
  // else.
  const Node& widened(const Node& best) {
    const Node* scope = &best;
    double inner_prose = of(best).clean_prose;
    int steps = 0;
    for (const Node* inner = &best; inner->parent() != nullptr && inner->name != "article" && steps < 3;
         inner = inner->parent()) {
      const Node& outer = *inner->parent();
      const double added = of(outer).clean_prose - (of(*inner).part < Part::neutral ? 0 : of(*inner).clean_prose);
      steps += of(outer).length > of(*inner).length ? 1 : 0;
      inner_prose += added;
      const double gain = inner_prose - of(*scope).clean_prose;
      const double links = of(outer).linked - of(*scope).linked;
      if (added > 0 && (has_twin(*inner) || (gain > 0.4 * of(*scope).clean_prose && links < 0.3 * gain)))
        scope = &outer;
    }
    return *scope;
  }

  bool has_twin(const Node& node) {
    const auto names = node.attribute("class");
    return !names.empty() && std::ranges::any_of(node.parent()->elements(), [&](const Node* other) {
      return other != &node && other->attribute("class") == names && of(*other).clean_prose > 100 &&
             of(*other).linked < 0.2 * of(*other).length;
    });
  }

  bool is_left_out(const Node& node, const Node& best) {
    const Facts& facts = of(node);
    if (&node <= &best && &best < node.after()) return false;
    if (facts.part == Part::unseen) return true;
    if (facts.part < Part::neutral)
      return facts.prose <= 0.5 * of(best).prose || &node < &best || &node >= best.after();
    if (node.name == "figure")
      return std::ranges::none_of(node.subtree(), [](const Node& inner) {
        return inner.name == "table" || inner.name == "blockquote" || inner.name == "pre";
      });
    const bool is_box = node.name == "div" || node.name == "ul" || node.name == "section" || node.name == "form";
    return is_box && facts.linked > 0.6 * facts.length;
  }

  bool is_noise(const Line& line) const {
    if (line.is_link() && !is_cell(*line.block) && line.length > 25 && !line.text.contains("http")) return true;
    if (line.length > 200) return false;
    const auto words = to_lower(single_spaced(line.text));
    const bool points_away =
        line.linked > 0.5 * line.length && words.substr(0, 20).contains(':') && !words.contains("http");
    return points_away || words == "advertisement" || words == to_lower(title_) ||
           words.contains("all rights reserved") || (words.contains("무단") && words.contains("금지"));
  }

  const Node& root_;
  string title_;
  std::vector<Facts> facts_;
};

// The first string or boolean so named in JSON-LD, which is too often ill-formed to parse.
std::string_view linked_data(std::string_view script, std::string_view quoted_name) {
  if (!script.contains(quoted_name)) return "";
  const auto rest = trim(script.substr(script.find(quoted_name) + quoted_name.size(), 100));
  if (!rest.starts_with(':')) return "";
  const auto value = trim(rest.substr(1));
  for (const std::string_view word : {"true", "false"}) {
    if (value.starts_with(word)) return word;
  }
  const auto pieces = split(value, '"');
  return pieces.size() > 2 && pieces[0].empty() ? pieces[1] : "";
}

// Some paywalls fill the place of the body with its opening, over and over. A refrain is a small part of a text.
void drop_filler(Article& article) {
  std::unordered_set<std::string_view> seen;
  string distinct;
  for (const auto line : split(article.body, '\n')) {
    const bool is_paragraph = length_of(line) >= 40 && !line.contains('\t');
    if (!is_paragraph || seen.insert(line).second) distinct.append(distinct.empty() ? "" : "\n").append(line);
  }
  if (5 * distinct.size() >= 2 * article.body.size()) return;
  article.body = std::move(distinct);
  article.why_partial = "its text repeats itself, as a paywall's filler does";
}

Article read_metadata(const Node& root) {
  std::map<string, string> stated;
  const auto note = [&](std::string_view name, std::string_view value) {
    if (!trim(value).empty()) stated.try_emplace(to_lower(name), single_spaced(value));
  };
  for (const Node& node : root.subtree()) {
    if (node.name == "meta") {
      for (const auto* naming : {"property", "name", "itemprop"})
        note(node.attribute(naming), node.attribute("content"));
    } else if (node.name == "title") {
      note("<title>", node.all_text());
    } else if (node.name == "script" && node.attribute("type").contains("ld+json")) {
      const auto script = node.all_text();
      note("datePublished", linked_data(script, R"("datePublished")"));
      note("isAccessibleForFree", linked_data(script, R"("isAccessibleForFree")"));
    }
  }
  const auto first = [&](std::initializer_list<const char*> names) {
    const auto* found = std::ranges::find_if(names, [&](const char* name) { return stated.contains(name); });
    return found == names.end() ? "" : stated[*found];
  };
  const bool is_locked =
      to_lower(first({"isaccessibleforfree"})).ends_with("false") || first({"article:content_tier"}) == "locked";
  return {.title = first({"og:title", "twitter:title", "<title>"}),
          .author = first({"author", "dable:author"}),
          .published = first({"article:published_time", "datepublished", "pubdate"}),
          .why_partial = is_locked ? "the page says that it is behind a paywall" : ""};
}

}  // namespace

string visible_text(const Node& element) {
  return joined(lines_of(element, [](const Node& node) { return part_of(node) == Part::unseen; }));
}

Article extract_article(std::string_view html, const std::optional<Selector>& body) {
  const Markup page = read_html(html);
  Article article = read_metadata(page.root());
  const Node* taken_to = &page.root();
  for (const Node* node : body ? body->all(page.root()) : std::vector<const Node*>()) {
    if (node < taken_to) continue;
    article.body += visible_text(*node) + "\n";
    taken_to = node->after();
  }
  article.body = string(trim(article.body));
  article.by_selector = !article.body.empty();
  if (!article.by_selector) article.body = BodyFinder(page.root(), article.title).body();
  drop_filler(article);
  return article;
}

}  // namespace headwater::news
