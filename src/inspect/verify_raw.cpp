#include "base/hash.h"
#include "catalog/raw_index.h"
#include "catalog/units.h"
#include "inspect/verify.h"
#include "pipeline/kept.h"
#include "pipeline/run.h"
#include "raw/adoption.h"
#include "raw/moving.h"
#include "raw/pack.h"
#include "raw/writer.h"

namespace headwater {
namespace {

using std::string;

// What the sidecars of one source say.
struct Contents {
  std::set<Instant> fetches, seals;
  std::map<string, RawObject> objects;  // the newest copy of each body
  std::vector<Damage> bad_lines;
};

Contents read_contents(const Storage& files, const string& source) {
  auto days = kept_days(files, source);
  for (const Date day : days_in_raw(files, source)) days.push_back({source, day});
  Contents contents;
  for (const auto& day : days) {
    for (const auto& log : logs_of_day(files, day)) {
      read_sidecar(files.open(log.sidecar()), 0, [&](const SidecarLine& line) {
        if (!line.record) {
          contents.bad_lines.emplace_back("raw", log.sidecar(),
                                          fmt::format("the line at byte {} fails its checksum", line.offset));
          return;
        }
        (line.record->at("type") == "seal" ? contents.seals : contents.fetches)
            .insert(from_micros(line.record->at("id")));
        const auto object = line.record->value("body", RawObject{});
        if (log.owns(object.pack)) contents.objects[object.sha256] = object;
      });
    }
  }
  return contents;
}

// Hashes bodies as they are stored, whatever the cache holds.
class BodyCheck {
 public:
  explicit BodyCheck(const Storage& files) : files_(files) {}

  std::optional<string> operator()(const RawObject& object) {
    try {
      if (std::exchange(last_pack_, object.pack) != object.pack) files_.refresh(object.pack);
      if (sha256(*stored_body(files_, object)) == object.sha256) return {};
      return fmt::format("the body {} does not match its hash", object.sha256);
    } catch (const Error& error) {
      if (files_.is_outage(error)) throw;
      return error.what();
    }
  }

 private:
  const Storage& files_;
  string last_pack_;
};

void check_kept_days(const Storage& files, const string& source, std::vector<Damage>& found) {
  for (const auto& day : kept_days(files, source)) {
    for (auto& problem : check_kept(files, day)) found.emplace_back("raw", day.folder(), std::move(problem));
  }
}

// Has the units that a lost body served fetched again. If the provider sends the same bytes, raw is whole once more.
string fetch_again(const Workspace& workspace, const string& source, const string& sha256) {
  workspace.catalog().write([&](Connection& db) {
    catalog::forget_object(db, source, sha256);
    for (const Instant id : db.column<Instant>(
             "select last_capture_id from fetches where sha256 = ? and source = ? and last_capture_id is not null",
             sha256, source)) {
      const SealRecord seal = catalog::find_capture(db, id).value_or(CaptureRecord{}).seal;
      for (const auto& unit : seal.task.units) {
        UnitBook::faults(db, seal.of)
            .put({.key = unit.key,
                  .days = stored_days(unit.days),
                  .state = UnitState::failed,
                  .detail = "its body in raw is damaged",
                  .settled_at = catalog::next_stamp(db),
                  .attempts = 1});
      }
    }
  });
  return "its rows are kept, and the next run of those days fetches it again; if those bytes are to be had no more, "
         "pruning that day of raw (keep_raw) saves the rows and ends the fault";
}

// The catalog holds a copy of each line that it has indexed.
string write_line_again(const Workspace& workspace, const string& source, Instant id, const string& line) {
  Json record = Json::parse(line);
  record.erase("~");
  record.erase("task");
  RawWriter raw(workspace.store, source);
  raw.append(utc_date(id), record);
  raw.flush();
  return "written again from the catalog";
}

void verify_source(const Workspace& workspace, const string& source, std::vector<Damage>& found) {
  const SourceHold hold(workspace, source);
  adopt_raw(workspace.store, source, true);
  std::vector<std::tuple<Instant, string>> fetches;
  std::vector<std::tuple<Instant, string>> seals;
  std::vector<RawObject> objects;
  std::vector<string> lost;
  workspace.catalog().read([&](Connection& db) {
    fetches = db.select<Instant, string>("select fetch_id, line from fetches where source = ?", source);
    seals = db.select<Instant, string>("select capture_id, line from captures where source = ?", source);
    objects = catalog::objects_of(db, source);
    lost = db.column<string>(
        "select distinct sha256 from fetches f join captures c on c.capture_id = f.last_capture_id "
        "where f.source = ? and kept is null and not exists "
        "(select 1 from raw_objects o where o.sha256 = f.sha256 and o.source = f.source)",
        source);
  });

  // A damaged line matters only while what it said is nowhere else in raw.
  const Contents contents = read_contents(workspace.files(), source);
  for (const auto& [known, written] : {std::tie(fetches, contents.fetches), std::tie(seals, contents.seals)}) {
    for (const auto& [id, line] : known) {
      if (written.contains(id)) continue;
      const auto folder = LogName{source, utc_date(id)}.folder();
      const auto cause = std::ranges::find_if(
          contents.bad_lines, [&](const Damage& bad) { return bad.subject.contains(format_date(utc_date(id))); });
      const bool explained = cause != contents.bad_lines.end();
      found.emplace_back("raw", explained ? cause->subject : folder,
                         fmt::format("the record {} is missing{}", to_micros(id),
                                     explained ? ": " + cause->problem : " from the sidecars"),
                         [&workspace, source, id, line] { return write_line_again(workspace, source, id, line); });
    }
  }
  const auto add_lost = [&](const string& subject, const string& problem, const string& sha256) {
    found.emplace_back(
        "raw", subject, problem, [&workspace, source, sha256] { return fetch_again(workspace, source, sha256); },
        false);
  };
  BodyCheck check_body(workspace.files());
  for (const auto& object : objects) {
    workspace.interrupt.check();
    if (const auto problem = check_body(object)) add_lost(object.pack, *problem, object.sha256);
  }
  for (const auto& sha256 : lost)
    add_lost(raw_folder(source), fmt::format("the body {} is lost, and not fetched again yet", sha256), sha256);
  check_kept_days(workspace.files(), source, found);
}

}  // namespace

std::vector<Damage> verify_raw(const Workspace& workspace) {
  std::set<string> sources(std::from_range, sources_in_raw(workspace.files()));
  sources.insert_range(workspace.catalog().read(
      [](Connection& db) { return db.column<string>("select distinct source from raw_logs"); }));
  std::vector<Damage> found;
  for (const auto& source : sources) verify_source(workspace, source, found);
  return found;
}

std::vector<Damage> verify_raw_alone(const Storage& files, const Interrupt& interrupt, bool report_lines) {
  std::vector<Damage> found;
  for (const auto& source : sources_in_raw(files)) {
    finish_moves(files, source);
    Contents contents = read_contents(files, source);
    if (report_lines) found.append_range(std::move(contents.bad_lines));
    auto objects = contents.objects | std::views::values | std::ranges::to<std::vector>();
    std::ranges::sort(objects, {}, &RawObject::pack);
    BodyCheck check_body(files);
    for (const auto& object : objects) {
      interrupt.check();
      if (auto problem = check_body(object)) found.emplace_back("raw", object.pack, *std::move(problem));
    }
    check_kept_days(files, source, found);
  }
  return found;
}

}  // namespace headwater
