#pragma once

#include "schema/table.h"

namespace headwater::sec {

// A partition must follow from the key, and the year is all that an accession says of its time.
inline ColumnOf<Integer> accession_year_key() {
  return key<Integer>("accession_year", "the year inside the accession, which partitions the table");
}
inline Partitioning by_accession_year() { return by_range("accession_year", 1); }

inline ColumnOf<Instant> available_by_header() {
  return available_at("when EDGAR accepted the filing; else the end of the day on which it was filed or made public");
}

inline const TableOf filing_headers{
    {.name = "sec_filing_headers",
     .about = "The header of each filing that was fetched.",
     .partitioning = by_accession_year(),
     .dated_by = "available_at"},
    key<Text>("accession", "the filing, such as 0000320193-24-000123"),
    accession_year_key(),
    column<Maybe<Integer>>("cik", "the company that the filing is about: its issuer, subject or first filer"),
    column<Text>("form", "such as 8-K or 10-K/A", {.shape = Shape::repeating}),
    column<Maybe<Date>>("filing_date", "the official date; null only for a file with no header"),
    column<Maybe<Date>>("report_date", "the end of the period, or the day of the event"),
    column<Maybe<Instant>>("accepted_at", "when EDGAR accepted it; most headers before 2002 do not say"),
    column<Maybe<Text>>("items", "an 8-K's item numbers, such as 2.02,9.01", {.shape = Shape::repeating}),
    column<Integer>("documents", "how many documents the file holds"),
    column<Maybe<Integer>>("stated_documents", "how many the header says, which is often one or two more"),
    column<bool>("has_xbrl", "whether any document is XBRL"),
    column<Maybe<Text>>("taxonomy_versions", "the standard ones that its XBRL declares, such as dei 2024,us-gaap 2024",
                        {.shape = Shape::repeating}),
    available_by_header(),
};

inline const TableOf filing_parties{
    {.name = "sec_filing_parties",
     .about = "Each company or person that a filing's header names.",
     .partitioning = by_accession_year(),
     .dated_by = "available_at"},
    key<Text>("accession", "the filing"),
    key<Integer>("cik", "the party"),
    key<Text>("role", "such as filer, issuer, reporting_owner, subject_company or filed_by", Shape::repeating),
    key<Text>("form", "the form that the filing counts as for this party", Shape::repeating),
    accession_year_key(),
    column<Maybe<Text>>("name", "the party's name at the time"),
    column<Maybe<Text>>("file_number", "the SEC's file number, such as 001-36743"),
    available_by_header(),
};

inline const TableOf documents{
    {.name = "sec_documents",
     .about = "Each document of a filing. `headwater document cat` prints any of them.",
     .partitioning = by_accession_year(),
     .dated_by = "available_at"},
    key<Text>("accession", "the filing", Shape::repeating),
    key<Integer>("position", "its place in the filing, from 1"),
    accession_year_key(),
    column<Text>("type", "such as 8-K, EX-99.1 or GRAPHIC", {.shape = Shape::repeating}),
    column<Maybe<Text>>("filename", "null in most filings before 2001"),
    column<Maybe<Text>>("description", "the filer's own words"),
    column<Integer>("size", "of the decoded bytes"),
    column<Text>("sha256", "of the decoded bytes"),
    column<Maybe<Text>>("text", "plain text, for the primary document and EX-99 exhibits unless they are binary"),
    available_by_header(),
};

}  // namespace headwater::sec
