#pragma once

#include "job/job.h"

// What the two jobs that work filing by filing have in common.
namespace headwater::sec {

// Keyed by the accession alone, so a filing is fetched once however many parties list it. Any party's CIK finds it.
Unit filing_unit(Text accession, Maybe<Date> filed, Maybe<Integer> cik);

Request submission_request(const Unit& unit);
Request document_request(const Unit& unit, Text filename);

// Settles the unit, and returns true, if EDGAR answered that there is no such file.
bool settle_if_missing(const Capture& capture, Sink& sink);

Integer accession_year(Text accession);

// Every key of one filing.
Box keys_of_filing(const Table& table, Text accession);

// The value of `import --accession`, if it was given.
Maybe<Text> given_accession(const Job::File& file);

// For `import`, if the file is a complete submission.
std::optional<Job::Import> adopt_submission(const Job::File& file);

}  // namespace headwater::sec
