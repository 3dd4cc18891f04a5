#pragma once

#include <functional>
#include <memory>
#include <set>

#include "job/sink.h"

namespace headwater::sec {

// What the lines above an index's rows say of it.
struct IndexHeading {
  enum class Kind : std::uint8_t { daily, quarterly, xbrl };
  Kind kind = Kind::daily;
  Maybe<Date> last_day{};  // "Last Data Received"
};

// Nothing if the text does not begin like an index.
Maybe<IndexHeading> read_index_heading(Text opening);

// When a row with this filing date became public, or nothing to leave the row out.
using Dating = std::function<Maybe<Instant>(Date filed)>;

// Reads a master, form, company or XBRL index of a day or a quarter, and returns the filing dates in it.
std::set<Date> parse_index_file(const Bytes& file, const Dating& public_at, Sink& sink);

// EDGAR offers each quarter's index as .gz and .zip too. Any other file comes back as it is.
std::shared_ptr<const Body> unpacked_index(const std::shared_ptr<const Body>& file);

}  // namespace headwater::sec
