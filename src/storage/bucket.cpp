#include "storage/bucket.h"

#include <arrow/buffer.h>
#include <arrow/filesystem/s3fs.h>
#include <arrow/io/interfaces.h>
#include <arrow/util/io_util.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <mutex>

#include "base/offline.h"
#include "base/retry.h"
#include "storage/certificates.h"
#include "storage/conditional_put.h"

namespace headwater {
namespace {

namespace afs = arrow::fs;
using std::string, std::string_view;

class Retries final : public afs::S3RetryStrategy {
 public:
  bool ShouldRetry(const AWSErrorDetail& error, std::int64_t retries) override {
    return error.should_retry && retries < most_retries;
  }
  std::int64_t CalculateDelayBeforeNextRetry(const AWSErrorDetail& /*error*/, std::int64_t retries) override {
    return backoff(static_cast<int>(retries)) / 1ms;
  }
};

void start_sdk() {
  static std::once_flag once;
  std::call_once(once, [] {
    // The SDK has no other switch for asking the machine's metadata service about a region.
    if (is_offline()) setenv("AWS_EC2_METADATA_DISABLED", "true", 1);  // NOLINT(concurrency-mt-unsafe)
    const auto started = afs::InitializeS3({.log_level = afs::S3LogLevel::Off, .install_sigpipe_handler = true});
    if (!started.ok()) throw Error(ErrorKind::terminal, "cannot start the S3 client: {}", started.message());
  });
}

// This must run before the statics that a client made are destroyed. So it is registered after the first attempt that
// failed, and again after the first that did not.
void stop_sdk_at_exit(bool has_client) {
  static std::once_flag without_client;
  static std::once_flag with_client;
  std::call_once(has_client ? with_client : without_client,
                 [] { std::ignore = std::atexit([] { std::ignore = afs::EnsureS3Finalized(); }); });
}

// The SDK's chain of other sources includes services on other hosts.
afs::S3Options credentials() {
  if (!is_offline()) return afs::S3Options::Defaults();
  const auto key_id = aws_variable("AWS_ACCESS_KEY_ID");
  const auto secret = aws_variable("AWS_SECRET_ACCESS_KEY");
  if (key_id.empty() || secret.empty()) {
    throw Error(ErrorKind::usage, "HEADWATER_OFFLINE is set, so credentials for S3 come only from the environment")
        .with_hint("set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY");
  }
  return afs::S3Options::FromAccessKey(key_id, secret, aws_variable("AWS_SESSION_TOKEN"));
}

bool is_missing(const arrow::Status& status) { return arrow::internal::ErrnoFromStatus(status) == ENOENT; }

// Arrow gives the SDK's error code only inside its message.
bool is_refusal(const arrow::Status& status) {
  constexpr std::array codes{"ACCESS_DENIED",   "INVALID_ACCESS_KEY_ID", "SIGNATURE_DOES_NOT_MATCH", "NO_SUCH_BUCKET",
                             "HTTP status 301", "HTTP status 400",       "HTTP status 403"};
  return std::ranges::any_of(codes, [&](string_view code) { return status.message().contains(code); });
}

}  // namespace

struct Bucket::Client {
  const S3Address& address;
  afs::S3Options options;
  std::shared_ptr<afs::S3FileSystem> s3{};

  [[nodiscard]] string key(string_view name) const { return fmt::format("{}/{}", address.path(), name); }

  [[nodiscard]] S3Credentials keys() const {
    return {Secret(options.GetAccessKey()), Secret(options.GetSecretKey()), Secret(options.GetSessionToken())};
  }

  void check(const arrow::Status& status, string_view action, string_view name) const {
    if (status.ok()) return;
    throw s3_error(is_refusal(status), fmt::format("cannot {} s3://{}: {}", action, key(name), status.message()),
                   keys());
  }

  template <class T>
  [[nodiscard]] T value(arrow::Result<T> result, string_view action, string_view name) const {
    check(result.status(), action, name);
    return result.MoveValueUnsafe();
  }

  [[nodiscard]] Object object(const afs::FileInfo& info) const {
    return {info.path().substr(address.path().size() + 1), info.size(), info.IsDirectory()};
  }
};

Bucket::Bucket(S3Address address) : address_(std::move(address)) {
  require_allowed_host(address_.host());
  start_sdk();
  const std::shared_ptr<void> at_end(nullptr, [this](void* /*unused*/) { stop_sdk_at_exit(client_ && client_->s3); });
  client_ = std::make_unique<Client>(address_, credentials());
  if (address_.region.empty()) {
    address_.region = address_.endpoint.empty()
                          ? client_->value(afs::ResolveS3BucketRegion(address_.bucket), "find the region of", "")
                          : "us-east-1";
  }
  auto& options = client_->options;
  options.region = address_.region;
  options.endpoint_override = address_.endpoint;
  options.scheme = address_.scheme;
  options.tls_ca_file_path = trusted_certificates().value_or("");
  options.retry_strategy = std::make_shared<Retries>();
  options.connect_timeout = static_cast<double>(s3_connect_timeout / 1s);
  options.request_timeout = static_cast<double>(s3_stall_timeout / 1s);
  options.background_writes = false;
  options.allow_delayed_open = true;  // a small file is then one request
  client_->s3 = client_->value(afs::S3FileSystem::Make(options), "reach", "");
}

Bucket::~Bucket() = default;

std::optional<Bucket::Object> Bucket::look_up(string_view name) const {
  const auto info = client_->value(client_->s3->GetFileInfo(client_->key(name)), "examine", name);
  return info.type() == afs::FileType::NotFound ? std::nullopt : std::optional(client_->object(info));
}

std::vector<Bucket::Object> Bucket::list(string_view folder, bool recursive) const {
  afs::FileSelector selector;
  selector.base_dir = client_->key(folder);
  selector.allow_not_found = true;
  selector.recursive = recursive;
  std::vector<Object> objects;
  for (const auto& info : client_->value(client_->s3->GetFileInfo(selector), "list", folder))
    objects.push_back(client_->object(info));
  return objects;
}

bool Bucket::download(string_view name, const File& into) const {
  constexpr std::int64_t stretch = 16 << 20;
  auto opened = client_->s3->OpenInputFile(client_->key(name));
  if (is_missing(opened.status())) return false;
  const auto object = client_->value(std::move(opened), "read", name);
  const auto size = client_->value(object->GetSize(), "read", name);
  string bytes;
  for (std::int64_t offset = 0; offset < size; offset += stretch) {
    bytes.resize(std::min(stretch, size - offset));
    if (client_->value(object->ReadAt(offset, std::ssize(bytes), bytes.data()), "read", name) != std::ssize(bytes))
      client_->check(arrow::Status::IOError("it was cut short"), "read", name);
    into.write(offset, bytes);
  }
  return true;
}

void Bucket::upload(string_view name, const Body& body) const {
  const auto stream = client_->value(client_->s3->OpenOutputStream(client_->key(name), {}), "write", name);
  try {
    body.each_chunk([&](string_view chunk) { client_->check(stream->Write(chunk), "write", name); });
    client_->check(stream->Close(), "write", name);
  } catch (...) {
    // A stream that is destroyed while open publishes the parts that it has. So one that cannot even abort never is.
    static auto* const stranded = new std::vector<std::shared_ptr<void>>;  // NOLINT(cppcoreguidelines-owning-memory)
    static std::mutex mutex;
    if (!stream->Abort().ok()) {
      const std::scoped_lock lock(mutex);
      stranded->push_back(stream);
    }
    throw;
  }
}

bool Bucket::upload_new(string_view name, string_view bytes) const {
  return with_retries([&] { return put_if_absent(address_, client_->keys(), name, bytes); });
}

void Bucket::remove(string_view name) const {
  const auto found = look_up(name);
  if (!found) return;
  const auto key = client_->key(name);
  const auto removed = found->is_folder ? client_->s3->DeleteDir(key) : client_->s3->DeleteFile(key);
  if (!is_missing(removed)) client_->check(removed, "remove", name);
}

}  // namespace headwater
