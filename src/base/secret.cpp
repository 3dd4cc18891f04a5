#include "base/secret.h"

#include <algorithm>
#include <cstring>

#include "base/strings.h"

namespace headwater {

const std::string& Secret::reveal() const {
  if (!is_set()) {
    throw Error(ErrorKind::usage, "{}", why_missing_)
        .with_hint("a key is written \"${NAME}\", with NAME set in the environment or in .env beside headwater.toml");
  }
  return value_;
}

std::vector<std::string> Secret::spellings() const {
  constexpr std::size_t shortest = 8;
  if (value_.size() < shortest) return {};
  std::vector all{percent_encode(value_), replace_all(value_, "/", "\\/"), value_};
  std::ranges::sort(all);
  all.erase(std::ranges::unique(all).begin(), all.end());
  return all;
}

void mask(std::span<char> text, std::span<const std::string> spellings) {
  if (text.empty()) return;
  for (const auto& spelling : spellings) {
    auto rest = text;
    while (auto* found = static_cast<char*>(memmem(rest.data(), rest.size(), spelling.data(), spelling.size()))) {
      rest = rest.subspan(std::fill_n(found, spelling.size(), '*') - rest.data());
    }
  }
}

}  // namespace headwater
