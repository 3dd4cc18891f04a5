#pragma once

#include "providers/news/item.h"

namespace headwater::news {

// What a poll leaves for the next, as its unit's cursor.
struct Bookmark {
  std::string moved_to{};             // the address that has replaced the configured one
  std::vector<std::string> newest{};  // some ids, to tell whether the next poll reaches back to this one
  Instant newest_time{};
  bool has_ended = false;
  Duration time_to_live{};
  SharedNames shared{};

  static Bookmark of(const Unit& unit);
};

// `news_poll`, less what differs between kinds of source: how to ask, and how to read a reply.
class Poll : public Job {
 public:
  // Each of `keys` is polled by itself.
  Poll(Options options, std::vector<std::string> keys) : options_(std::move(options)), keys_(std::move(keys)) {}

  [[nodiscard]] Info info() const final;
  void plan(Planner& planner) const final;
  void parse(const Capture& capture, std::size_t part, Sink& sink) const final;

  [[nodiscard]] const Options& options() const { return options_; }

 protected:
  [[nodiscard]] virtual Listing read(const Reply& reply) const = 0;

  // Asks for the unit's address, or the one that it has moved to, and for nothing if that has not changed.
  [[nodiscard]] Request conditional_request(const Unit& unit) const;
  // Whether a list that runs from new to old has passed the last poll, or the first day that is wanted.
  [[nodiscard]] bool is_far_enough(const Listing& page, const Unit& unit) const;

 private:
  Options options_;
  std::vector<std::string> keys_;
};

// The service of a source whose provider publishes no limits, and its jobs: `poll`, then pages if `full_text` is set.
Connector connect(const SourceContext& source, const Options& options, std::shared_ptr<const Poll> poll);

}  // namespace headwater::news
