#include "storage/s3_address.h"

#include <algorithm>
#include <cctype>

#include "base/environment.h"
#include "base/error.h"
#include "base/strings.h"

namespace headwater {
namespace {

using std::string, std::string_view;

Error malformed(string_view how) {
  return Error(ErrorKind::usage, "the S3 address {}", how)
      .with_hint(
          "write s3://bucket/prefix, with any of ?endpoint_override=host:port&scheme=http&region=name; credentials go "
          "in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY");
}

bool is_made_of(string_view text, string_view punctuation) {
  return std::ranges::all_of(text, [&](unsigned char c) {
    return (c < 128 && std::isalnum(c) != 0) || punctuation.contains(static_cast<char>(c));
  });
}

// Libraries that write such URLs escape these.
string unescaped(string_view value) { return replace_all(replace_all(to_lower(value), "%3a", ":"), "%2f", "/"); }

string first_of(const char* name, const char* otherwise) {
  auto value = aws_variable(name);
  return value.empty() ? aws_variable(otherwise) : value;
}

void read_options(string_view query, S3Address& address) {
  address.endpoint = first_of("AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL");
  address.region = first_of("AWS_REGION", "AWS_DEFAULT_REGION");
  for (const auto option : split(query, '&')) {
    if (option.empty()) continue;
    const auto key = option.substr(0, option.find('='));
    string* value = nullptr;
    if (key == "endpoint_override") value = &address.endpoint;
    if (key == "scheme") value = &address.scheme;
    if (key == "region") value = &address.region;
    if (value == nullptr || key == option) throw malformed("has an option that is unknown, or has no value");
    *value = unescaped(option.substr(key.size() + 1));
  }
  if (const auto scheme_end = address.endpoint.find("://"); scheme_end != string::npos) {
    address.scheme = address.endpoint.substr(0, scheme_end);
    address.endpoint.erase(0, scheme_end + 3);
  }
  if (address.endpoint.ends_with('/')) address.endpoint.pop_back();
}

}  // namespace

string aws_variable(const char* name) { return environment_variable(name).value_or(""); }

S3Address S3Address::parse(string_view url) {
  constexpr string_view opening = "s3://";
  if (!url.starts_with(opening)) throw malformed("must begin with s3://");
  if (url.contains('@')) throw malformed("may not hold credentials");
  url.remove_prefix(opening.size());
  const auto path = url.substr(0, url.find('?'));

  S3Address address;
  address.bucket = path.substr(0, path.find('/'));
  if (address.bucket.empty() || !is_made_of(address.bucket, ".-_")) throw malformed("names no valid bucket");
  for (const auto part : split(path.substr(address.bucket.size()), '/')) {
    if (part == "." || part == ".." || !is_made_of(part, ".-_="))
      throw malformed("has a prefix with more than letters, digits and . - _ = between its slashes");
    if (!part.empty()) address.prefix.append(address.prefix.empty() ? "" : "/").append(part);
  }
  read_options(url.substr(std::min(path.size() + 1, url.size())), address);
  if (address.scheme != "http" && address.scheme != "https") throw malformed("has a scheme that is not http or https");
  if (!is_made_of(address.endpoint, ".-_:[]")) throw malformed("has an endpoint that is not a host and port");
  if (!is_made_of(address.region, "-_")) throw malformed("has an invalid region");
  return address;
}

string S3Address::host() const {
  if (endpoint.empty()) return "s3.amazonaws.com";
  const auto colon = endpoint.rfind(':');
  return colon != string::npos && parse_number(string_view(endpoint).substr(colon + 1)) ? endpoint.substr(0, colon)
                                                                                        : endpoint;
}

}  // namespace headwater
