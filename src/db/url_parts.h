#pragma once

#include <curl/curl.h>

#include <memory>
#include <string>

namespace headwater {

// An address of any scheme, as libcurl reads it. The flags are its CURLU_ ones.
class UrlParts {
 public:
  UrlParts(const std::string& text, unsigned flags) { curl_url_set(url_.get(), CURLUPART_URL, text.c_str(), flags); }

  // Empty if it has no such part. Text that is no address has none at all.
  [[nodiscard]] std::string get(CURLUPart which, unsigned flags = 0) const {
    char* value = nullptr;
    curl_url_get(url_.get(), which, &value, flags);
    const std::unique_ptr<char, decltype(&curl_free)> owner(value, curl_free);
    return value == nullptr ? "" : value;
  }

 private:
  std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> url_{curl_url(), curl_url_cleanup};
};

}  // namespace headwater
