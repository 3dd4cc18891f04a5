#include "pipeline/plan.h"

#include "catalog/raw_index.h"
#include "catalog/sources.h"
#include "tables/block_set.h"

namespace headwater {
namespace {

class CatalogPlanner final : public Planner {
 public:
  // Without `run_first`, it is only a survey, and nothing is run or remembered. With `afresh`, every row counts as new.
  CatalogPlanner(const Workspace& workspace, const Work& work, Days days,
                 std::function<void(const Job&)> run_first = {}, bool afresh = true)
      : workspace_(workspace), work_(work), days_(days), run_first_(std::move(run_first)), afresh_(afresh) {}

  [[nodiscard]] Days days() const override { return days_; }
  [[nodiscard]] Instant now() const override { return now_; }

  void want(Unit unit) override {
    if (unit.days && unit.days->first > days_.last && reach_the_present()) return upcoming_.push_back(std::move(unit));
    if (unit.days) unit.days = unit.days->clipped_to(days_);
    if ((!unit.days || !unit.days->empty()) && labels_.insert(unit.label()).second) wanted_.push_back(std::move(unit));
  }

  void rows(const Table& table, const Visitor& visit) override { visit_rows(table, 0, Box(table), visit); }

  void new_rows(const Table& table, const Box& keys, const Visitor& visit) override {
    if (!backlog_) {
      workspace_.catalog().read([&](Connection& db) {
        backlog_ = afresh_ ? Backlog() : catalog::load_backlog(db, work_.id, basis());
        generation_ = catalog::current_generation(db);
      });
    }
    visit_rows(table, backlog_.value_or(Backlog()).seen, keys, visit);
  }

  bool is_own(std::string_view job, std::string_view key) override {
    if (std::ranges::count(workspace_.sources, work_.source.provider, &Source::provider) == 1) return true;
    return workspace_.catalog().read([&](Connection& db) {
      return catalog::last_capture_of_key(db, {work_.source.name, std::string(job)}, std::string(key), never)
          .has_value();
    });
  }

  void require(std::string_view job) override {
    const Job* needed = work_.source.find_job(job);
    if (needed == nullptr) throw std::logic_error(fmt::format("{} has no job {}", work_.source.name, job));
    const auto never_done = [&](Connection& db) {
      return UnitBook::checkpoints(db, {work_.source.name, std::string(job)}).empty();
    };
    if (run_first_ && workspace_.catalog().read(never_done)) run_first_(*needed);
  }

  std::vector<Standing> finish() {
    work_.job.plan(*this);
    for (auto& unit : backlog_ ? backlog_->units : std::vector<Unit>()) want(std::move(unit));
    auto standings = workspace_.catalog().read(
        [&](Connection& db) { return assess(db, work_.id, wanted_, now_, work_.source.floor()); });
    if (backlog_ && run_first_) {
      Backlog left{.seen = generation_};
      left.units = std::move(upcoming_);
      for (const auto& standing : standings) {
        if (standing.next != never) left.units.push_back(standing.unit);
      }
      workspace_.catalog().write_relaxed([&](Connection& db) { catalog::save_backlog(db, work_.id, basis(), left); });
    }
    return standings;
  }

 private:
  [[nodiscard]] bool reach_the_present() const { return days_.last >= utc_date(now_); }

  // Days that end with the present move on daily, but that alone makes no old row wanted.
  [[nodiscard]] std::string basis() const {
    return fmt::format("{} {} {} {}", work_.source.settings, work_.info.parser_version, format_date(days_.first),
                       reach_the_present() ? "now" : format_date(days_.last));
  }

  void visit_rows(const Table& table, catalog::Generation after, const Box& keys, const Visitor& visit) const {
    for (const auto& file :
         workspace_.catalog().read([&](Connection& db) { return catalog::live_files(db, table, true, after); })) {
      BlockSet set(workspace_.files(), file.partition, Versions::current, {file});
      set.read_once();
      for (auto* block : set.blocks({keys})) visit(*set.rows(*block));
    }
  }

  const Workspace& workspace_;
  const Work& work_;
  Days days_;
  std::function<void(const Job&)> run_first_;
  bool afresh_;
  Instant now_ = wall_clock();
  std::vector<Unit> wanted_;
  std::vector<Unit> upcoming_;  // dated after the last day; their rows will not be new when that day comes
  std::set<std::string> labels_;
  std::optional<Backlog> backlog_;
  catalog::Generation generation_ = 0;
};

}  // namespace

Days days_to_cover(const Workspace& workspace, const Work& work, const DayLimits& limits) {
  const Instant now = wall_clock();
  const auto by_default = [&]() -> std::optional<Date> {
    if (work.source.start || work.info.whole_by_default) return work.source.start.value_or(all_days.first);
    const auto status =
        workspace.catalog().read([&](Connection& db) { return catalog::source_status(db, work.source.name); });
    return utc_date(status.first_run_at.value_or(now)) - default_reach;
  };
  // Seoul is a day ahead of UTC for nine hours of each.
  const Date tomorrow = utc_date(now) + one_day;
  return {limits.from.or_else(by_default).value_or(tomorrow), std::min(limits.to.value_or(tomorrow), tomorrow)};
}

std::vector<Standing> survey(const Workspace& workspace, const Work& work, Days days) {
  return CatalogPlanner(workspace, work, days).finish();
}

std::vector<Standing> survey_backlog(const Workspace& workspace, const Work& work, Days days) {
  return CatalogPlanner(workspace, work, days, {}, false).finish();
}

std::vector<Standing> plan(const Workspace& workspace, const Work& work, Days days, bool refetch,
                           const std::function<void(const Job&)>& run_first) {
  return CatalogPlanner(workspace, work, days, run_first, refetch).finish();
}

std::vector<Task> make_tasks(const Workspace& workspace, const Work& work, std::vector<Unit> owed, bool refetch) {
  if (owed.empty()) return {};
  if (!refetch) {
    auto cursors =
        workspace.catalog().read([&](Connection& db) { return UnitBook::checkpoints(db, work.id).cursors(); });
    for (auto& unit : owed) unit.cursor = cursors[unit.key];
  }
  return work.job.batch(std::move(owed));
}

}  // namespace headwater
