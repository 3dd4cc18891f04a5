#pragma once

#include <string>
#include <unordered_set>
#include <vector>

#include "job/provider.h"

namespace headwater::news {

// One article as a source lists it. Text is plain, and empty where it is absent.
struct Item {
  std::string guid{}, url{}, title{}, summary{}, snippet{}, content{}, author{}, category{};
  std::string published{}, updated{};  // as written

  bool lacks_publisher_url = false;  // `url` is the source's own copy
};

// A longer base for relative links is ignored, since it would be read again for each of them.
inline constexpr std::size_t longest_base = 2000;

// What one reply holds.
struct Listing {
  // Throws `oversized` when the items hold too much. Each gets its own copy of what the reply says once for all, such
  // as an author, so the size of the body does not bound them.
  void add(Item item);

  std::vector<Item> items{};
  std::string title{}, rights{};
  std::vector<std::string> faults{};       // of items that were left out
  std::optional<Duration> time_to_live{};  // for how long the publisher asks that it be kept
  bool has_ended = false;                  // the publisher says that it will never change again
  std::int64_t bytes = 0;                  // of text in `items`
};

// The settings that every kind of news source has.
struct Options {
  enum class Identity : std::uint8_t { guid, link, title };

  explicit Options(const SourceContext& context, std::string_view default_zone = "UTC");

  // A reply's body as UTF-8.
  [[nodiscard]] Bytes text_of(const Reply& reply) const;

  std::string source, url, charset;
  Zone zone;
  Identity identity = Identity::guid;  // the first thing to know an item by
  std::vector<std::string> drop_parameters;
  std::vector<Credential> credentials;  // none of them is in `url`
  std::optional<bool> for_consumers;
};

// Where a reply finally came from, which is what its relative links start from.
std::string address_of(const Reply& reply);

// Whether a link hides the publisher's address, and gives it only to a browser that runs scripts.
bool is_opaque(std::string_view url_key);

// Text that may or may not be HTML, and may be escaped once more than it should be.
std::string plain_text(std::string_view text);

// Digests of the guids and links that several items have had at once, the newest last. One that has stood for two
// articles names neither, even when only one of them is still on offer.
using SharedNames = std::vector<std::int64_t>;

// The `article_id` of each item.
std::vector<std::string> identify(const std::vector<Item>& listed, const Options& options, SharedNames& shared);

struct Sighting {
  Instant published;  // zero if it has no date
  std::string article_id;
};

// Writes the items of one poll that were published on `days`, or have no date. Of two with one id, the first counts.
struct ItemWriter {
  const Options& options;
  Days days;
  SharedNames& shared;
  Sink& sink;
  std::vector<Sighting> seen{};  // all items, written or not
  std::unordered_set<std::string> written{};

  void add(const Listing& listing, const Reply& reply);
};

}  // namespace headwater::news
