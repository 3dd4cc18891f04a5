#include "inspect/check.h"

#include "pipeline/run.h"
#include "tables/block_set.h"

namespace headwater {
namespace {

// Keys ascend within a block, so a repeat can only lie in two blocks whose boxes overlap.
Finding check_keys(BlockSet& set, BlockSet::Block& block) {
  const SharedRows rows = set.keys(block);
  Finding finding{.examined = std::ssize(*rows)};
  const auto fail = [&](std::string detail) {
    finding = {Grade::failed, finding.examined, finding.faults + 1, std::move(detail)};
  };
  if (!rows->keys_ascend()) fail("keys repeat or are out of order from " + rows->show_key(0));
  for (auto* other : set.blocks({block.box()})) {
    if (other == &block) break;
    join_keys(*rows, *set.keys(*other),
              [&](RowIndex row, RowIndex /*theirs*/) { fail(rows->show_key(row) + " has two current rows"); });
  }
  return finding;
}

void check_rows(const Workspace& workspace, const Table& table, Findings& findings) {
  for (const auto* name : {check::null_ratio, check::time_consistency, check::key_uniqueness})
    findings.add(table.name(), name, {});
  for (const auto& partition :
       workspace.catalog().read([&](Connection& db) { return catalog::partitions_of(db, table); })) {
    BlockSet set(workspace.files(), partition, Versions::current,
                 workspace.catalog().read([&](Connection& db) { return catalog::live_files(db, partition); }));
    for (auto* block : set.blocks()) {
      workspace.interrupt.check();
      const SharedRows rows = set.rows(*block);
      // A payload like this was refused unless someone released it, so among stored rows it is only worth a warning.
      Finding nulls = check_null_ratio(*rows);
      nulls.grade = std::min(nulls.grade, Grade::warning);
      findings.add(table.name(), check::null_ratio, nulls);
      findings.add(table.name(), check::time_consistency, check_times(table, *rows));
      findings.add(table.name(), check::key_uniqueness, check_keys(set, *block));
    }
  }
}

}  // namespace

Report check_quality(const Workspace& workspace, const std::vector<Work>& jobs, const DayLimits& limits) {
  using enum Report::Look;
  Report report{
      {{"source"}, {"table"}, {"check"}, {"result", state}, {"examined", count}, {"faults", count}, {"detail"}}};
  for (const auto& work : jobs) {
    Run run(workspace, work, "check");
    Findings findings;
    run.attempt([&] {
      findings = check_units(workspace, work, survey(workspace, work, days_to_cover(workspace, work, limits)));
      for (const Table* table : work.info.tables) check_rows(workspace, *table, findings);
    });
    run.add_findings(findings);
    if (const auto error = run.finish().error) throw Error(*error);
    for (const auto& [subject, finding] : findings.all()) {
      report.add(work.source.name, subject.first, subject.second, finding.grade, finding.examined, finding.faults,
                 finding.detail);
      if (finding.grade == Grade::failed) report.exit = Exit::faults;
    }
  }
  return report;
}

}  // namespace headwater
