#include "storage/certificates.h"

#include "base/environment.h"
#include "base/strings.h"

namespace headwater {

const std::optional<Path>& trusted_certificates() {
  static const auto found = []() -> std::optional<Path> {
    if (auto named = environment_variable("SSL_CERT_FILE").value_or(""); !named.empty()) {
      if (std::error_code ignored; is_regular_file(Path(named), ignored)) return named;
      throw Error(ErrorKind::usage, "SSL_CERT_FILE is {}, which is not a file", excerpt(named, 200))
          .with_hint("name a PEM file of the authorities to trust, or unset it to trust the system's");
    }
    for (const char* path : {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt",
                             "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"}) {
      if (exists(Path(path))) return path;
    }
    return {};
  }();
  return found;
}

}  // namespace headwater
