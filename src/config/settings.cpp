#include "config/settings.h"

#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>
#include <set>

#include "base/hash.h"
#include "base/quantities.h"
#include "base/strings.h"
#include "config/survey.h"
#include "formats/text.h"

namespace headwater {
namespace {

struct Document {
  toml::table root;
  std::string name;
  Surroundings surroundings;
};

struct Expansion {
  std::string text;
  std::string unset_variable{};
};

Expansion expand(std::string_view text, const Surroundings& surroundings) {
  Expansion result;
  for (auto open = text.find("${"); open != std::string_view::npos; open = text.find("${")) {
    const auto close = text.find('}', open);
    if (close == std::string_view::npos) break;
    const std::string name(text.substr(open + 2, close - open - 2));
    const auto value = surroundings.variable(name);
    if (!value) return {.unset_variable = name};
    result.text.append(text.substr(0, open)).append(*value);
    text.remove_prefix(close + 1);
  }
  result.text += text;
  return result;
}

std::optional<std::string> scalar_text(const toml::node& node) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* number = node.as_integer()) return std::to_string(number->get());
  if (const auto* flag = node.as_boolean()) return flag->get() ? "true" : "false";
  if (const auto* date = node.as_date()) return fmt::format("{:04}-{}-{}", (*date)->year, (*date)->month, (*date)->day);
  return {};
}

}  // namespace

struct Settings::State {
  std::shared_ptr<const Document> document;
  const toml::table* table;
  std::vector<std::string> heading{};
  std::vector<std::string> asked{};
  std::string values{};

  const toml::node* find(std::string_view key, std::string_view expected) {
    asked.emplace_back(key);
    note_asked(heading, key, expected);
    return table->get(key);
  }

  std::string text_of(const Settings& settings, std::string_view key, const toml::node& node) {
    const auto written = scalar_text(node);
    if (!written) throw settings.problem(key, "must be text in quotes, a whole number or a date");
    auto [text, unset] = expand(*written, document->surroundings);
    if (!unset.empty()) {
      throw settings.problem(key, fmt::format("needs the variable {}, which is not set", unset))
          .with_hint("set it in the environment, or in .env beside headwater.toml");
    }
    values += fmt::format("{}={:?}\n", key, text);
    return text;
  }

  [[nodiscard]] Secret secret_of(const Settings& settings, std::string_view key, std::string_view written) const {
    const auto missing = [&](std::string_view why) { return Secret::missing(settings.problem(key, why).what()); };
    const auto [text, unset] = expand(written, document->surroundings);
    if (!unset.empty()) return missing(fmt::format("needs the variable {}, which is not set", unset));
    const std::string value(trim(text));
    if (value.contains('\n') || value.contains('\r')) throw settings.problem(key, "must be a single line");
    return value.empty() ? missing("is empty") : Secret(value);
  }

  std::optional<std::string> text(const Settings& settings, std::string_view key, std::string_view expected) {
    const auto* node = find(key, expected);
    return node == nullptr ? std::nullopt : std::optional(text_of(settings, key, *node));
  }

  std::optional<std::vector<std::string>> texts(const Settings& settings, std::string_view key,
                                                std::string_view expected) {
    const auto* node = find(key, expected);
    if (node == nullptr) return {};
    if (!node->is_array()) return std::vector{text_of(settings, key, *node)};
    std::vector<std::string> all;
    for (const auto& element : *node->as_array()) all.push_back(text_of(settings, key, element));
    return all;
  }
};

Settings Settings::parse(const Bytes& toml, std::string file_name, Surroundings surroundings) {
  auto document = std::make_shared<Document>(toml::table(), std::move(file_name), std::move(surroundings));
  try {
    const Bytes text = decode_text(toml);
    document->root = toml::parse(text.view());
  } catch (const toml::parse_error& error) {
    // The parser's message may quote the value, which could be a key.
    const auto reason = error.description().substr(0, error.description().find(", saw "));
    throw Error(ErrorKind::usage, "{}:{}: {}", document->name, error.source().begin.line, reason)
        .with_hint("the file must be TOML: text goes in \"straight quotes\", and dates are written 2024-01-31");
  } catch (const Error& error) {
    throw Error(ErrorKind::usage, "{}: {}", document->name, error.what()).with_hint("save the file as UTF-8");
  }
  return Settings(std::make_shared<State>(document, &document->root));
}

template <class Parse>
auto Settings::parsed(std::string_view key, Parse parse, std::string_view expected) -> decltype(parse("")) {
  const auto written = state_->text(*this, key, expected);
  if (!written) return {};
  const auto value = parse(trim(*written));
  if (!value) throw problem(key, fmt::format("must be {}, not {}", expected, excerpt(*written)));
  return value;
}

std::optional<std::string> Settings::text(std::string_view key) { return state_->text(*this, key, "text"); }

std::optional<bool> Settings::flag(std::string_view key) {
  const auto parse = [](std::string_view word) -> std::optional<bool> {
    if (equal_ignoring_case(word, "true")) return true;
    return equal_ignoring_case(word, "false") ? std::optional(false) : std::nullopt;
  };
  return parsed(key, parse, "true or false");
}

std::optional<std::int64_t> Settings::integer(std::string_view key) {
  return parsed(key, parse_number<std::int64_t>, "a whole number");
}

std::optional<std::int64_t> Settings::count(std::string_view key, std::int64_t most) {
  const auto value = integer(key);
  if (value && (*value < 1 || *value > most)) throw problem(key, "must be from 1 to " + format_count(most));
  return value;
}

std::optional<Date> Settings::date(std::string_view key) {
  return parsed(key, parse_date, "a date such as 2024-01-31");
}

std::optional<Duration> Settings::duration(std::string_view key) {
  return parsed(key, parse_duration, R"(a length of time such as "45s", "30m", "12h" or "180d")");
}

std::optional<std::int64_t> Settings::size(std::string_view key) {
  return parsed(key, parse_size, R"(a size such as "100KB" or "20GB")");
}

std::optional<std::vector<std::string>> Settings::texts(std::string_view key) {
  return state_->texts(*this, key, "text, or a list");
}

std::optional<std::vector<std::string>> Settings::choices(std::string_view key, const std::vector<std::string>& allowed,
                                                          bool may_be_empty) {
  const std::set<std::string_view> distinct(allowed.begin(), allowed.end());
  const auto written = state_->texts(*this, key, fmt::format("from: {}", fmt::join(distinct, ", ")));
  if (!written) return {};
  std::vector<std::string> chosen;
  for (const auto& word : *written) {
    const auto match = std::ranges::find_if(allowed, [&](auto& one) { return equal_ignoring_case(one, trim(word)); });
    if (match == allowed.end()) throw problem(key, "cannot be " + excerpt(word)).with_hint(suggest(word, allowed));
    if (!std::ranges::contains(chosen, *match)) chosen.push_back(*match);
  }
  if (chosen.empty() && !may_be_empty) throw problem(key, "is empty").with_hint(suggest("", allowed));
  return chosen;
}

std::string Settings::choice(std::string_view key, const std::vector<std::string>& allowed) {
  const auto chosen = choices(key, allowed).value_or(std::vector{allowed.front()});
  if (chosen.size() > 1) throw problem(key, "takes one value").with_hint("add a source for each");
  return chosen.front();
}

std::optional<Bytes> Settings::file(std::string_view key) {
  const auto path = state_->text(*this, key, "the path of a file");
  if (!path) return {};
  try {
    Bytes content = decode_text(state_->document->surroundings.file(*path));
    state_->values += quick_digest(content.view());
    return content;
  } catch (const Error& error) {
    throw problem(key, fmt::format("names a file that cannot be read: {}", error.what()));
  }
}

Secret Settings::secret(std::string_view key) {
  const auto* node = state_->find(key, "a secret, which is never stored or shown");
  if (node == nullptr) return Secret::missing(problem(key, "is not set").what());
  if (!node->is_string()) throw problem(key, "must be text in quotes");
  return state_->secret_of(*this, key, node->as_string()->get());
}

std::optional<Settings::Unexpanded> Settings::unexpanded(std::string_view key) {
  const auto* node = state_->find(key, "text, in which each ${NAME} is a secret");
  if (node == nullptr) return {};
  if (!node->is_string()) throw problem(key, "must be text in quotes");
  const std::string& written = node->as_string()->get();
  state_->values += fmt::format("{}={:?}\n", key, written);
  return Unexpanded{written, [self = *this, key = std::string(key)](std::string_view part) {
                      return self.state_->secret_of(self, key, part);
                    }};
}

std::optional<Settings> Settings::table(std::string_view key) {
  const auto* node = state_->find(key, "a table");
  if (node == nullptr) return {};
  if (!node->is_table()) throw problem(key, "must be a table, with a heading in [square brackets]");
  auto heading = state_->heading;
  heading.emplace_back(key);
  return Settings(std::make_shared<State>(state_->document, node->as_table(), std::move(heading)));
}

std::vector<std::string> Settings::keys() const {
  std::vector<std::string> all;
  for (const auto& [key, value] : *state_->table) all.emplace_back(key.str());
  std::ranges::stable_sort(all, {},
                           [&](const std::string& key) { return state_->table->get(key)->source().begin.line; });
  return all;
}

Error Settings::problem(std::string_view key, std::string_view message) const {
  const toml::node* node = state_->table->get(key);
  const auto line = (node != nullptr ? node : state_->table)->source().begin.line;
  return {ErrorKind::usage, "{}:{}: '{}' {}", state_->document->name, std::max(line, 1U), key, message};
}

std::string without_place(const Error& problem) {
  const std::string_view message = problem.what();
  return fmt::format("{}{}{}", message.contains(": '") ? message.substr(message.find(": '") + 2) : message,
                     problem.hint().empty() ? "" : "; ", problem.hint());
}

std::string Settings::take_digest() { return quick_digest(std::exchange(state_->values, {})); }

void Settings::finish() const {
  for (const auto& key : keys()) {
    if (std::ranges::contains(state_->asked, key)) continue;
    throw problem(key, "is not a known setting").with_hint(suggest(key, state_->asked));
  }
}

}  // namespace headwater
