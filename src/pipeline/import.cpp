#include "pipeline/import.h"

#include "catalog/sources.h"
#include "formats/zip.h"
#include "pipeline/fold_pool.h"
#include "raw/pack.h"
#include "storage/spool.h"

namespace headwater {
namespace {

struct Claimed {
  Path path;
  Job::Import as;
};

std::shared_ptr<const Body> open_body(const Path& path) {
  if (!std::filesystem::is_regular_file(path)) {
    throw Error(ErrorKind::usage, "{}",
                std::filesystem::exists(path) ? "it is not a plain file" : "there is no such file")
        .with_hint("name each file; the shell expands a pattern such as folder/*.txt");
  }
  File file(path, File::Mode::read);
  const auto size = file.size();
  return std::make_shared<FileBody>(std::move(file), 0, size);
}

std::string past_the_limit(std::int64_t size, std::int64_t limit) {
  return fmt::format("the file has {}, over the limit of {} (max_body)", format_size(size), format_size(limit));
}

// To tell what a file is can take reading all of it. An archive is told by its directory, and may have a higher limit.
void refuse_if_vast(const Body& file, std::int64_t limit) {
  if (file.size() <= std::max(limit, 256 * megabyte) || ZipArchive::begins(file)) return;
  throw Error(ErrorKind::usage, "{}", past_the_limit(file.size(), limit))
      .with_hint("raise the source's `max_body` if the file is sound; nothing was imported");
}

std::map<const Job*, std::vector<Claimed>> claim_files(const Source& source, const std::vector<Path>& paths,
                                                       const Params& options) {
  std::map<const Job*, std::vector<Claimed>> claimed;
  for (const auto& path : paths) {
    try {
      const Job::File file{path.filename(), open_body(path), options};
      refuse_if_vast(*file.body, source.endpoint.max_body);
      const bool wanted = std::ranges::count_if(source.jobs, [&](const auto& job) {
                            const auto as = job->adopt(file);
                            if (as) claimed[job.get()].emplace_back(path, *as);
                            return as.has_value();
                          }) > 0;
      if (wanted) continue;
      throw Error(ErrorKind::usage, "this is not a file that {} serves", source.provider->name)
          .with_hint("check the file and the source's name; nothing was imported");
    } catch (const Error& error) {
      throw Error(ErrorKind::usage, "{}: {}", path.string(), error.what()).with_hint(error.hint());
    }
  }
  return claimed;
}

void check_time(const Workspace& workspace, const Source& into, Instant stated) {
  if (stated > wall_clock()) {
    throw Error(ErrorKind::usage, "--fetched-at {} is in the future", format_instant(stated))
        .with_hint("a time with no offset is read as UTC");
  }
  for (const auto& source : workspace.sources) {
    if (source.provider != into.provider) continue;  // its captures cannot have the same keys
    const auto pruned =
        workspace.catalog().read([&](Connection& db) { return catalog::source_status(db, source.name).pruned_at; });
    if (!pruned || stated > *pruned) continue;
    throw Error(ErrorKind::usage, "raw of {} is pruned up to {}, so history before then cannot be folded again",
                source.name, format_instant(*pruned))
        .with_hint("give a later --fetched-at, or none");
  }
}

// A copy, so that a file which changes while we read it cannot make raw, its hash and the rows disagree.
std::shared_ptr<const Body> snapshot(const Workspace& workspace, const Body& file, std::int64_t most_bytes) {
  Spool spool(workspace.files().scratch());
  spool.expect(file.size());
  if (file.size() <= most_bytes) {
    file.each_chunk([&](std::string_view chunk) { spool.append(chunk); });
  } else {
    spool.append(file.start(64 * kilobyte));
  }
  return std::move(spool).finish();
}

std::shared_ptr<Sealed> take_file(const Run& run, RawWriter& raw, const Claimed& file, std::optional<Instant> stated) {
  const Workspace& workspace = run.workspace();
  const auto original = open_body(file.path);
  const auto limit = std::max(run.work().source.endpoint.max_body, file.as.as_if.max_body);
  const auto body = snapshot(workspace, *original, limit);
  const Instant stamp = workspace.catalog().write_relaxed(
      [&](Connection& db) { return stated ? catalog::stamp_at(db, *stated) : catalog::next_stamp(db); });

  SealRecord seal{stamp, run.work().id, run.record().id, file.as.task, {stamp}, true};
  if (original->size() > limit) seal.flaw = {ErrorKind::oversized, past_the_limit(original->size(), limit)};
  const RawObject object = raw.keep(body, utc_date(stamp));
  raw.append(FetchRecord{.id = stamp,
                         .of = seal.of,
                         .run_id = seal.run_id,
                         .request = file.as.as_if,
                         .status = 200,
                         .body = object,
                         .imported_from = file.path.filename(),
                         .stated_at = stated});
  raw.append(seal);
  const Reply reply{file.as.as_if, 200, {}, stamp, object.sha256, stored_body(workspace.files(), object, body)};
  return std::make_shared<Sealed>(run.work(), std::move(seal), std::vector{reply});
}

void take_files(Run& run, const std::vector<Claimed>& files, std::optional<Instant> stated) {
  const Workspace& workspace = run.workspace();
  RawWriter raw(workspace.store, run.work().source.name);
  FoldPool pool(run, [&] { raw.flush(); });
  Progress progress{.job = run.work().id.job, .tasks = std::ssize(files)};
  for (const auto& file : files) {
    run.stop().check();
    if (const auto full = workspace.disk_pause()) throw Error(*full);
    const auto sealed = take_file(run, raw, file, stated);
    pool.push(sealed);
    ++progress.tasks_done;
    progress.bytes += sealed->bytes;
    workspace.observer.progress(progress);
  }
  raw.flush();
  run.enter(RunStatus::raw_saved);
}

}  // namespace

std::vector<RunResult> import_files(const Workspace& workspace, const Source& source, const std::vector<Path>& paths,
                                    const ImportOptions& options) {
  auto claimed = claim_files(source, paths, options.for_job);
  const SourceHold hold(workspace, source.name);
  if (options.fetched_at) check_time(workspace, source, *options.fetched_at);
  std::vector<RunResult> results;
  for (const auto& job : source.jobs) {
    if (!claimed.contains(job.get())) continue;
    Run run(workspace, {source, *job}, "import");
    run.attempt([&] {
      fold_pending(run);
      take_files(run, claimed[job.get()], options.fetched_at);
    });
    run.enter(RunStatus::staged);
    results.push_back(run.finish());
  }
  return results;
}

}  // namespace headwater
