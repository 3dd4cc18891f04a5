#include "fetch/url.h"

#include <algorithm>

#include "base/strings.h"
#include "db/url_parts.h"

namespace headwater {

std::optional<Url> Url::parse(const std::string& text) {
  const UrlParts parts(text, CURLU_DISALLOW_USER);
  const auto scheme = parts.get(CURLUPART_SCHEME);
  if (scheme != "http" && scheme != "https") return {};
  const auto after = [&](const char* mark, CURLUPart which) {
    const auto part = parts.get(which);
    return part.empty() ? part : mark + part;
  };
  const auto host = parts.get(CURLUPART_HOST);
  return Url{scheme + "://" + host + after(":", CURLUPART_PORT), host,
             parts.get(CURLUPART_PATH) + after("?", CURLUPART_QUERY)};
}

bool Url::is_among(const std::vector<std::string>& hosts) const {
  const auto with_port = std::string_view(origin).substr(origin.find("//") + 2);
  return std::ranges::any_of(hosts, [&](const std::string& listed) {
    return equal_ignoring_case(listed, host) || equal_ignoring_case(listed, with_port);
  });
}

}  // namespace headwater
