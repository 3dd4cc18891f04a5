#pragma once

#include "formats/records.h"
#include "job/service.h"

// The envelopes of data.go.kr: the service's own, its errors', and the gateway's, each in JSON or XML.
namespace headwater::g2b {

struct Page {
  bool too_wide = false;   // the window was refused
  std::int64_t total = 0;  // the rows that the window is said to hold
  std::int64_t size = 0;   // the most rows in a page, where the reply says
};

// Delivers only rows, "no data" and "window too wide". A shape that we do not know is never read as empty.
Verdict judge(const Reply& reply);

Page read_page(const Reply& reply, const std::function<void(const Record&)>& visit);

}  // namespace headwater::g2b
