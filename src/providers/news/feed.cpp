#include <algorithm>

#include "base/strings.h"
#include "formats/web_text.h"
#include "providers/news/address.h"
#include "providers/news/feed_reader.h"
#include "providers/news/news.h"
#include "providers/news/poll.h"
#include "providers/news/tables.h"

namespace headwater::news {
namespace {

class FeedPoll final : public Poll {
 public:
  FeedPoll(const Options& options, bool obeys_ttl) : Poll(options, {options.url}), obeys_ttl_(obeys_ttl) {}

  std::vector<Reply> fetch(const Task& task, Session& session) const override {
    return {session.get(conditional_request(task.units.front()))};
  }

  [[nodiscard]] Duration asked_pause(const CursorOf& cursor_of) const override {
    if (!obeys_ttl_) return {};
    return std::min<Duration>(Bookmark::of({.cursor = cursor_of(options().url)}).time_to_live, one_day);
  }

  [[nodiscard]] std::optional<Import> adopt(const File& file) const override {
    const Request as_if{options().url};
    if (!read_feed(options().text_of({.body = file.body}), as_if.url)) return {};
    // Under its own key, so that it leaves the bookmark of the polls alone.
    return Import{{.units = {{.key = "import " + single_spaced(file.name)}}}, as_if};
  }

 private:
  [[nodiscard]] Listing read(const Reply& reply) const override {
    const Bytes text = options().text_of(reply);
    if (auto listing = read_feed(text, address_of(reply))) return *std::move(listing);
    throw Error(ErrorKind::unparsable, "the reply is not RSS, Atom or JSON Feed; it begins {}",
                excerpt(trim(text.view())));
  }

  bool obeys_ttl_;
};

Connector open(const SourceContext& source) {
  Options options(source);
  read_address(source.settings, options);
  const bool obeys_ttl = source.settings.flag("obey_ttl").value_or(true);
  return connect(source, options, std::make_shared<FeedPoll>(options, obeys_ttl));
}

constexpr std::string_view example =
    R"(# An RSS, Atom or JSON feed. `headwater sources add URL` finds the one behind a site's address.
url = "https://news.example.com/rss.xml"
# timezone = "Asia/Seoul"   # for dates that name no zone; default: UTC
# full_text = true          # also fetch each article's page, and extract its body
)";

}  // namespace

Provider feed_provider() {
  return {.name = "feed", .example = example, .every = 1h, .tables = {&items, &pages}, .open = open};
}

}  // namespace headwater::news
