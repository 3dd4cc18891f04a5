#pragma once

#include <string>

#include "job/service.h"
#include "schema/column.h"

namespace headwater::sec {

// One budget for every SEC host. Its judge pauses the source at a block, and retries an empty body or an error page.
// It delivers 404, and the 403 that means "no such file": a job must look at `Reply::ok`.
Service edgar_service();

// From 320193, 0000320193 or CIK0000320193.
Maybe<Integer> parse_cik(Text text);

// Whether it reads NNNNNNNNNN-YY-NNNNNN.
bool is_accession(Text text);

// Throws `missing_identifier` unless it does.
Text checked_accession(Maybe<Text> text);

// Throws unless `text`, the value of `field`, is a date.
Date checked_date(Text text, Text field);

// When a filing was surely public, if only its date is known. Cheap enough to call for each row.
Instant end_of_filing_day(Date day);

// The start of a file as text, by which `import` tells what it is.
std::string opening_of(const Body& file);

}  // namespace headwater::sec
