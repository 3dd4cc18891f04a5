#include "base/offline.h"

#include <algorithm>

#include "base/environment.h"
#include "base/error.h"
#include "base/strings.h"

namespace headwater {

bool is_loopback(std::string_view host) {
  if (equal_ignoring_case(host, "localhost") || host == "::1" || host == "[::1]") return true;
  const auto octets = split(host, '.');
  return octets.size() == 4 && octets.front() == "127" &&
         std::ranges::all_of(octets, [](auto octet) { return parse_number<std::uint8_t>(octet).has_value(); });
}

bool is_offline() {
  const auto value = environment_variable("HEADWATER_OFFLINE").value_or("");
  return !value.empty() && value != "0";
}

void require_allowed_host(std::string_view host) {
  if (!is_offline() || is_loopback(host)) return;
  throw Error(ErrorKind::terminal, "HEADWATER_OFFLINE is set, so {} is not contacted", excerpt(host))
      .with_hint("unset HEADWATER_OFFLINE, or use an address on loopback");
}

}  // namespace headwater
