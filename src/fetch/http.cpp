#include "fetch/http.h"

#include <curl/curl.h>
#include <netinet/in.h>

#include "base/offline.h"
#include "base/secret.h"
#include "base/strings.h"
#include "fetch/address.h"
#include "storage/certificates.h"
#include "storage/spool.h"

namespace headwater {
namespace {

constexpr std::size_t evidence_size = 64 << 10;

using Clock = std::chrono::steady_clock;

struct Transfer {
  CURL* curl;
  const Interrupt& interrupt;
  Duration timeout;
  std::int64_t max_body;
  Spool body;
  bool oversized = false;
  std::exception_ptr failure{};
  Clock::time_point last_heard = Clock::now();
  bool public_only = false, met_private_address = false;
};

template <class Address>
bool is_public(const Address& address) {
  return is_public_address(std::bit_cast<std::array<std::uint8_t, sizeof(Address)>>(address));
}

// Judging the address as it is connected to leaves a name no time to resolve to another.
curl_socket_t open_socket(void* context, curlsocktype /*purpose*/, curl_sockaddr* to) {
  auto& transfer = *static_cast<Transfer*>(context);
  const void* address = &to->addr;
  if (transfer.public_only &&
      !(to->family == AF_INET ? is_public(static_cast<const sockaddr_in*>(address)->sin_addr)
                              : is_public(static_cast<const sockaddr_in6*>(address)->sin6_addr))) {
    transfer.met_private_address = true;
    return CURL_SOCKET_BAD;
  }
  return socket(to->family, to->socktype | SOCK_CLOEXEC, to->protocol);
}

std::size_t on_data(char* data, std::size_t /*one*/, std::size_t size, void* context) {
  auto& transfer = *static_cast<Transfer*>(context);
  transfer.last_heard = Clock::now();
  try {
    if (transfer.body.size() == 0) {
      curl_off_t announced = 0;
      curl_easy_getinfo(transfer.curl, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &announced);
      transfer.oversized = announced > transfer.max_body;
      transfer.body.expect(transfer.oversized ? 0 : std::max<curl_off_t>(announced, 0));
    }
    transfer.body.append({data, size});
    transfer.oversized = transfer.oversized || transfer.body.size() > transfer.max_body;
    return transfer.oversized ? CURL_WRITEFUNC_ERROR : size;
  } catch (...) {
    transfer.failure = std::current_exception();
    return CURL_WRITEFUNC_ERROR;
  }
}

// libcurl's own limit on speed catches a trickle, but averages over several seconds and so is late to catch silence.
int on_progress(void* context, curl_off_t /*unused*/, curl_off_t /*unused*/, curl_off_t /*unused*/,
                curl_off_t /*unused*/) {
  const auto& transfer = *static_cast<const Transfer*>(context);
  return transfer.interrupt.raised() || Clock::now() - transfer.last_heard > transfer.timeout ? 1 : 0;
}

Params headers_of(CURL* curl) {
  Params headers;
  for (curl_header* header = nullptr; (header = curl_easy_nextheader(curl, CURLH_HEADER, -1, header)) != nullptr;) {
    auto name = to_lower(header->name);
    if (name != "set-cookie") headers.emplace_back(std::move(name), header->value);  // a cookie is a credential
  }
  return headers;
}

}  // namespace

HttpClient::HttpClient(Path scratch_folder, std::vector<std::string> secrets, const Interrupt& interrupt)
    : scratch_folder_(std::move(scratch_folder)), secrets_(std::move(secrets)), interrupt_(interrupt) {
  [[maybe_unused]] static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
  curl_.reset(curl_easy_init(), curl_easy_cleanup);
  CURL* curl = curl_.get();
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "");
  curl_easy_setopt(curl, CURLOPT_BUFFERSIZE, 256L << 10);
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_data);
  curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
  curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, on_progress);
  curl_easy_setopt(curl, CURLOPT_OPENSOCKETFUNCTION, open_socket);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 100L);
  if (const auto& authorities = trusted_certificates()) curl_easy_setopt(curl, CURLOPT_CAINFO, authorities->c_str());
}

HttpReply HttpClient::send(const HttpRequest& request) {
  require_allowed_host(request.url.host);
  CURL* curl = curl_.get();
  std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers(nullptr, curl_slist_free_all);
  for (const auto& [name, value] : request.headers) {
    headers.reset(curl_slist_append(headers.release(), fmt::format("{}: {}", name, value).c_str()));
  }
  Transfer transfer{curl, interrupt_, request.timeout, request.max_body, Spool(scratch_folder_, secrets_)};
  transfer.public_only = request.public_only;
  // A proxy would connect for us, to an address that we never see.
  curl_easy_setopt(curl, CURLOPT_PROXY, is_offline() || request.public_only ? "" : nullptr);
  curl_easy_setopt(curl, CURLOPT_OPENSOCKETDATA, &transfer);
  const long seconds = std::chrono::ceil<std::chrono::seconds>(request.timeout).count();
  curl_easy_setopt(curl, CURLOPT_URL, request.url.text().c_str());
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers.get());
  curl_easy_setopt(curl, CURLOPT_HTTPGET, 1L);
  if (request.body) curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request.body->c_str());
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &transfer);
  curl_easy_setopt(curl, CURLOPT_XFERINFODATA, &transfer);
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, seconds);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, seconds);

  CURLcode code = curl_easy_perform(curl);
  if (transfer.failure) std::rethrow_exception(transfer.failure);
  if (code == CURLE_ABORTED_BY_CALLBACK) {
    interrupt_.check();
    code = CURLE_OPERATION_TIMEDOUT;
  }
  if (code == CURLE_COULDNT_CONNECT && transfer.met_private_address)
    return {.error = fmt::format("{} is not a public address, and allow_hosts does not list it", request.url.host),
            .refused = true};
  if (code != CURLE_OK && !transfer.oversized) {
    const auto* advice =
        code == CURLE_PEER_FAILED_VERIFICATION ? " (SSL_CERT_FILE names other authorities to trust)" : "";
    return {.error = fmt::format("{}: {}{}", request.url.origin, curl_easy_strerror(code), advice)};
  }

  long status = 0;
  const char* redirect = nullptr;
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
  curl_easy_getinfo(curl, CURLINFO_REDIRECT_URL, &redirect);
  HttpReply reply{static_cast<int>(status), headers_of(curl), std::move(transfer.body).finish(), transfer.oversized,
                  redirect == nullptr ? "" : redirect};
  if (reply.oversized) reply.body = std::make_shared<MemoryBody>(Bytes(reply.body->start(evidence_size)));
  for (auto& [name, value] : reply.headers) mask(value, secrets_);
  return reply;
}

}  // namespace headwater
