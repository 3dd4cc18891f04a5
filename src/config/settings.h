#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.h"
#include "base/error.h"
#include "base/secret.h"
#include "base/time.h"

namespace headwater {

// What a settings file may refer to outside itself.
struct Surroundings {
  std::function<std::optional<std::string>(const std::string& name)> variable;
  std::function<Bytes(const std::string& relative_path)> file;
};

// A problem and its hint, for settings that we wrote, whose file and line mean nothing to the user.
std::string without_place(const Error& problem);

// One table of a TOML file. Each getter gives nothing for an absent key, expands ${NAME}, and throws a usage error
// with file and line for a wrong value. It remembers which keys were asked for, so `finish` can refuse the others.
class Settings {
 public:
  static Settings parse(const Bytes& toml, std::string file_name, Surroundings surroundings);

  std::optional<std::string> text(std::string_view key);
  std::optional<bool> flag(std::string_view key);
  std::optional<std::int64_t> integer(std::string_view key);
  std::optional<std::int64_t> count(std::string_view key, std::int64_t most = 1'000'000'000);  // from 1
  std::optional<Date> date(std::string_view key);
  std::optional<Duration> duration(std::string_view key);
  std::optional<std::int64_t> size(std::string_view key);
  std::optional<std::vector<std::string>> texts(std::string_view key);  // one value counts as a list of one
  std::optional<Bytes> file(std::string_view key);                      // the text of the file that the key names
  Secret secret(std::string_view key);
  std::optional<Settings> table(std::string_view key);

  // For a text that is secret only in part, as an address with a key in it is.
  struct Unexpanded {
    std::string text;
    std::function<Secret(std::string_view part)> secret;  // expands a part of `text`
  };
  std::optional<Unexpanded> unexpanded(std::string_view key);

  // Each of the key's texts as it is spelled in `allowed`, matched without case; no repeats.
  std::optional<std::vector<std::string>> choices(std::string_view key, const std::vector<std::string>& allowed,
                                                  bool may_be_empty = false);
  // The same for a key that takes one value. Absent, it is the first of `allowed`.
  std::string choice(std::string_view key, const std::vector<std::string>& allowed);

  [[nodiscard]] std::vector<std::string> keys() const;  // in the order written

  // An error that points at the key's line, or at the table's if the key is absent.
  [[nodiscard]] Error problem(std::string_view key, std::string_view message) const;

  // Changes when any value does that was read since the last call, secrets apart.
  std::string take_digest();

  void finish() const;

 private:
  struct State;
  explicit Settings(std::shared_ptr<State> state) : state_(std::move(state)) {}

  template <class Parse>
  auto parsed(std::string_view key, Parse parse, std::string_view expected) -> decltype(parse(""));

  std::shared_ptr<State> state_;
};

}  // namespace headwater
