#include "providers/news/page_fetch.h"

#include "base/strings.h"
#include "formats/links.h"
#include "providers/news/dates.h"
#include "providers/news/extraction.h"
#include "providers/news/tables.h"

namespace headwater::news {
namespace {

class PageFetch final : public Job {
 public:
  PageFetch(Options options, std::optional<Selector> body, bool wanted)
      : options_(std::move(options)), body_(std::move(body)), wanted_(wanted) {}

  [[nodiscard]] Info info() const override {
    return {.name = "news_page_fetch",
            .parser_version = 2,
            .tables = {&pages},
            .whole_by_default = true,
            .keys_are_links = true};
  }

  void plan(Planner& planner) const override {
    if (!wanted_) return;
    const Days days = planner.days();
    planner.new_rows(items, Box(items, {{"source", options_.source}}), [&](const Rows& rows) {
      const Cells& source = rows.at("source");
      const Cells& url = rows.at("url");
      const Cells& url_key = rows.at("url_key");
      const Cells& published = rows.at("published_at");
      for (std::size_t row = 0; row < rows.size(); ++row) {
        if (source.text(row) != options_.source || url.is_null(row) || is_opaque(url_key.text(row))) continue;
        const Date day = std::min(options_.zone.date_of(from_micros(published.word(row))), utc_date(planner.now()));
        if (!published.is_null(row) && !days.contains(day)) continue;
        planner.want({.key = std::string(url_key.text(row)), .params = {{"url", link_to_request(url.text(row))}}});
      }
    });
  }

  std::vector<Reply> fetch(const Task& task, Session& session) const override {
    const std::string url(find_param(task.units.front().params, "url").value_or(""));
    return {session.get({.url = url, .role = std::string(page_role), .untrusted = true, .home = options_.url})};
  }

  void parse(const Capture& capture, std::size_t /*part*/, Sink& sink) const override {
    const Reply& reply = capture.replies.front();
    const auto write = [&](Text status, const std::string& detail, const Article& article = {}) {
      const auto dated = read_date(article.published, options_.zone);
      sink.rows(pages).add(options_.source, capture.task.units.front().key, status, unless_empty(detail),
                           unless_empty(reply.final_url), unless_empty(article.title), unless_empty(article.author),
                           dated.transform([](const Dated& one) { return one.time; }), unless_empty(article.body),
                           reply.time);
    };
    const auto type = to_lower(find_param(reply.headers, "content-type").value_or("text/html"));
    if (!reply.refusal.empty()) return write("refused", reply.refusal);
    if (!reply.ok()) return write("unavailable", fmt::format("HTTP {}", reply.status));
    if (!type.contains("html")) return write("not_html", excerpt(type));

    const Bytes html = options_.text_of(reply);
    const Article article = extract_article(html.view(), body_);
    if (body_ && !article.by_selector) sink.warn(pages, "body_selector", "it finds no text in " + reply.request.url);
    if (article.body.empty()) return write("no_body", "the page has no text, or loads it by script", article);
    if (!article.why_partial.empty()) return write("partial", article.why_partial, article);
    write("extracted", article.by_selector ? "body_selector" : "general rules", article);
  }

 private:
  Options options_;
  std::optional<Selector> body_;
  bool wanted_;
};

}  // namespace

std::shared_ptr<const Job> page_fetch(Settings& settings, const Options& options) {
  const auto wanted = settings.flag("full_text");
  auto body = read_selector(settings, "body_selector");
  return wanted ? std::make_shared<PageFetch>(options, std::move(body), *wanted) : nullptr;
}

std::optional<Selector> read_selector(Settings& settings, std::string_view key) {
  const auto css = settings.text(key);
  try {
    return css ? std::optional(Selector(*css)) : std::nullopt;
  } catch (const Error& error) {
    throw settings.problem(key, error.what());
  }
}

}  // namespace headwater::news
