#pragma once

#include <cstdlib>
#include <optional>
#include <string>

namespace headwater {

inline std::optional<std::string> environment_variable(const std::string& name) {
  const char* value = std::getenv(name.c_str());  // NOLINT(concurrency-mt-unsafe): we set ours while starting up
  return value == nullptr ? std::nullopt : std::optional<std::string>(value);
}

}  // namespace headwater
