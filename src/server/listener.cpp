#include "server/listener.h"

#define CPPHTTPLIB_LISTEN_BACKLOG 256
#include <httplib.h>

#include <future>
#include <list>
#include <semaphore>
#include <thread>

#include "base/error.h"
#include "base/quantities.h"
#include "base/strings.h"

namespace headwater::server {
namespace {

constexpr std::int64_t most_body_bytes = megabyte;
constexpr std::ptrdiff_t most_connections = 128;

// The library's pool grows only if no thread looks idle, so part of a burst waits behind requests that may be slow.
// Past the limit, connections wait in the socket's backlog.
class ThreadForEach final : public httplib::TaskQueue {
 public:
  bool enqueue(std::function<void()> serve) override {
    room_.acquire();
    std::erase_if(threads_, [](const auto& thread) { return thread.wait_for(0s) == std::future_status::ready; });
    std::shared_ptr<void> place(nullptr, [this](void* /*unused*/) { room_.release(); });
    try {
      threads_.push_back(std::async(std::launch::async, [place, serve = std::move(serve)]() mutable {
        const auto until_served = std::move(place);
        serve();
      }));
      return true;
    } catch (const std::system_error&) {
      return false;  // there is no thread to be had, so the library closes the connection
    }
  }
  void shutdown() override { threads_.clear(); }

 private:
  std::counting_semaphore<most_connections> room_{most_connections};
  std::list<std::future<void>> threads_;
};

WebRequest head_of(const httplib::Request& request) {
  return {request.method,
          request.path,
          {request.params.begin(), request.params.end()},
          {request.headers.begin(), request.headers.end()}};
}

void write(WebReply reply, httplib::Response& response) {
  response.status = reply.status;
  for (const auto& [name, value] : reply.headers) response.set_header(name, value);
  if (reply.status != 204) response.set_content(std::move(reply.body), reply.content_type);
}

}  // namespace

std::optional<Address> Address::parse(const std::string& text) {
  const auto colon = text.rfind(':');
  const auto port = parse_number<std::uint16_t>(std::string_view(text).substr(colon + 1));
  std::string host = colon == std::string::npos ? "127.0.0.1" : text.substr(0, colon);
  std::erase_if(host, [](char c) { return c == '[' || c == ']'; });
  return port && !host.empty() ? std::optional(Address{host, *port}) : std::nullopt;
}

std::string Address::url() const {
  return fmt::format("http://{}:{}", host.contains(':') ? "[" + host + "]" : host, port);
}

struct Listener::State {
  httplib::Server server;
  std::jthread accepting;
};

Listener::Listener(Address address) : address_(std::move(address)), state_(std::make_unique<State>()) {
  httplib::Server& server = state_->server;
  // The library's default would let a second server share the port unnoticed.
  server.set_socket_options([](socket_t socket) {
    constexpr int on = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  });
  server.set_tcp_nodelay(true).set_payload_max_length(most_body_bytes).set_keep_alive_timeout(2);
  server.new_task_queue = [] { return new ThreadForEach; };
  server.set_default_headers(
      {{"Content-Security-Policy",
        "default-src 'self'; img-src 'self' data: blob:; frame-ancestors 'none'; base-uri 'none'"},
       {"X-Content-Type-Options", "nosniff"},
       {"Referrer-Policy", "no-referrer"},
       {"Cache-Control", "no-store"}});
  const auto url = address_.url();
  const bool is_chosen = address_.port != 0;
  if (!is_chosen) address_.port = server.bind_to_any_port(address_.host);
  if (is_chosen ? !server.bind_to_port(address_.host, address_.port) : address_.port < 0) {
    throw Error(ErrorKind::usage, "cannot listen on {}", url)
        .with_hint("it may be in use; --listen takes another address or port");
  }
}

Listener::~Listener() { stop(); }

void Listener::start(const Screen& screen, const Handler& handle) {
  httplib::Server& server = state_->server;
  server.set_pre_routing_handler([screen](const httplib::Request& request, httplib::Response& response) {
    auto refusal = screen(head_of(request));
    if (!refusal) return httplib::Server::HandlerResponse::Unhandled;
    refusal->headers.emplace_back("Connection", "close");  // or its unread body would be taken for the next request
    write(*std::move(refusal), response);
    return httplib::Server::HandlerResponse::Handled;
  });
  const httplib::Server::Handler answer = [handle](const httplib::Request& request, httplib::Response& response) {
    WebRequest whole = head_of(request);
    whole.body = request.body;
    write(handle(whole), response);
  };
  constexpr auto any_path = R"([\s\S]*)";
  server.Get(any_path, answer)
      .Post(any_path, answer)
      .Patch(any_path, answer)
      .Put(any_path, answer)
      .Delete(any_path, answer);
  server.set_error_handler([](const httplib::Request& /*unused*/, httplib::Response& response) {
    if (!response.body.empty()) return;
    write(error_reply(response.status, httplib::status_message(response.status),
                      response.status == 413 ? "a body may have at most " + format_size(most_body_bytes) : ""),
          response);
  });
  state_->accepting = std::jthread([&server] { server.listen_after_bind(); });
  server.wait_until_ready();
}

void Listener::stop() {
  state_->server.stop();
  state_->accepting = {};
}

}  // namespace headwater::server
