#include "derived/index/following.h"

#include <algorithm>
#include <ranges>

#include "base/hash.h"
#include "base/version.h"
#include "catalog/table_files.h"
#include "derived/index/layout.h"
#include "derived/index/writer.h"
#include "derived/stories/articles.h"
#include "providers/news/tables.h"
#include "tables/files.h"

namespace headwater::index {
namespace {

using std::string, std::int64_t;

constexpr auto of_news =
    "(added_files || removed_files like '%store/news_items/%' or added_files || removed_files like "
    "'%store/article_pages/%')";

// Tells this catalog's past, and this release's rules, from any other.
int64_t lineage_through(Connection& db, catalog::Generation generation) {
  const auto time = db.value<int64_t>(
      "select committed_at from write_manifests where manifest_id <= ? order by manifest_id desc limit 1", generation);
  return quick_hash(
      fmt::format("{} {} {} {}", version(), layout(), catalog::counter(db, "store_id"), time.value_or(0)));
}

struct Marks {
  int64_t generation = 0, lineage = 0, edits = 0;
};

Marks marks_of(Connection& index) { return {mark(index, "generation"), mark(index, "lineage"), mark(index, "edits")}; }

// What has happened since some marks, from one snapshot of the catalog.
struct Changes {
  Marks now;
  bool starts_over = false;
  std::set<Instant> captures;           // that only added or changed rows
  std::set<string> sources, rewritten;  // all that were touched, and those that may have lost rows
  std::vector<TableFile> items, pages;
};

Changes changes_since(Connection& db, const Marks& seen) {
  const auto generation = catalog::current_generation(db);
  Changes changes{{generation, lineage_through(db, generation), catalog::counter(db, edit_counter)},
                  seen.lineage != lineage_through(db, seen.generation)};
  for (const auto& [kind, captures, source] : db.select<string, string, string>(
           fmt::format("select m.kind, captures, coalesce(source, '') from write_manifests m left join job_runs "
                       "using (run_id) where manifest_id > ? and m.kind <> 'compaction' and {}",
                       of_news),
           changes.starts_over ? generation : seen.generation)) {
    changes.sources.insert(source);
    if (kind != "run" && kind != "import") changes.rewritten.insert(source);
    for (const Json& capture : Json::parse(captures)) changes.captures.insert(from_micros(capture));
  }
  if (changes.starts_over || !changes.sources.empty()) {
    changes.items = catalog::live_files(db, news::items);
    changes.pages = catalog::live_files(db, news::pages);
  }
  return changes;
}

// Copies rows from the tables' files into the index.
class Copier {
 public:
  Copier(const Workspace& workspace, const Changes& changes, Writer& writer)
      : workspace_(workspace), changes_(changes), writer_(writer) {}

  void copy_all() { copy({}); }
  void copy_new(catalog::Generation after) { copy({.after = after, .captures = &changes_.captures}); }
  void copy_source(const string& source) {
    const auto [item_ids, url_keys] = copy({.source = source});
    writer_.keep_items(source, item_ids);
    writer_.keep_pages(source, url_keys);
  }

 private:
  struct Wanted {
    std::optional<string> source{};
    catalog::Generation after = 0;
    const std::set<Instant>* captures = nullptr;

    [[nodiscard]] bool includes(int64_t known_from) const {
      return captures == nullptr || captures->contains(from_micros(known_from));
    }
  };
  using Visit = std::function<void(const Rows&, std::size_t row)>;

  // Returns the keys of what it copied, if that was one source.
  std::array<std::set<string>, 2> copy(const Wanted& wanted) {
    const bool keep_earlier = wanted.captures != nullptr;  // since the versions of other captures go unread
    std::array<std::set<string>, 2> keys;
    const auto as_birth = [](const Rows& rows, std::size_t row) {
      return Birth{from_micros(rows[news::items.known_from()].word(row)), name_of_item(rows, row)};
    };
    std::map<string, Birth, std::less<>> births;
    visit(changes_.items, Versions::closed, wanted, [&](const Rows& rows, std::size_t row) {
      const Birth version = as_birth(rows, row);
      Birth& first = births.try_emplace(string(rows[1].text(row)), version).first->second;
      if (version.time < first.time) first = version;
    });
    visit(changes_.pages, Versions::current, wanted, [&](const Rows& rows, std::size_t row) {
      writer_.put_page(rows, row);
      if (wanted.source) keys[1].emplace(rows[1].text(row));
    });
    visit(changes_.items, Versions::current, wanted, [&](const Rows& rows, std::size_t row) {
      const auto earlier = births.find(rows[1].text(row));
      writer_.put_item(rows, row, earlier == births.end() ? as_birth(rows, row) : earlier->second, keep_earlier);
      if (wanted.source) keys[0].emplace(rows[1].text(row));
    });
    return keys;
  }

  void visit(const std::vector<TableFile>& files, Versions versions, const Wanted& wanted, const Visit& take) {
    for (const TableFile& file : files) {
      if (file.versions != versions || file.generation <= wanted.after) continue;
      const Table& table = *file.partition.table;
      const Box keys = wanted.source ? Box(table, {{"source", *wanted.source}}) : Box(table);
      std::unique_ptr<ParquetDecoder> decoder;
      for (const auto& [group, block] : std::views::enumerate(file.blocks)) {
        if (!block.box.overlaps(keys)) continue;
        workspace_.interrupt.check();
        if (!decoder) decoder = open_table_file(workspace_.files(), file);
        if (wanted.captures != nullptr) {
          const Rows times = decoder->read(group, table.columns().subspan(table.known_from(), 1));
          if (std::ranges::none_of(times[0].words(), std::bind_front(&Wanted::includes, &wanted))) continue;
        }
        const Rows rows = decoder->read(group, table.columns());
        for (const RowIndex row : rows.all()) {
          if (keys.contains(rows, row) && wanted.includes(rows[table.known_from()].word(row))) take(rows, row);
        }
        writer_.derive();
      }
    }
  }

  const Workspace& workspace_;
  const Changes& changes_;
  Writer& writer_;
};

bool counts_agree(Connection& index, const Changes& changes) {
  std::int64_t stored = 0;
  for (const TableFile& file : changes.items) stored += file.versions == Versions::current ? file.rows : 0;
  return index.value<int64_t>("select sum(items) from sources").value_or(0) == stored;
}

}  // namespace

Lag lag_of(Connection& index, const Workspace& workspace) {
  const Marks seen = marks_of(index);
  return workspace.catalog().read([&](Connection& db) {
    const auto has_news = [&] {
      return db
          .value<int>(fmt::format("select 1 from write_manifests where manifest_id > ? and kind <> 'compaction' "
                                  "and {} limit 1",
                                  of_news),
                      seen.generation)
          .has_value();
    };
    return Lag{seen.edits != catalog::counter(db, edit_counter) ||
                   seen.lineage != lineage_through(db, seen.generation) || has_news(),
               seen.generation != catalog::current_generation(db)};
  });
}

void catch_up(Connection& index, const Workspace& workspace) {
  const Marks seen = marks_of(index);
  const Changes changes = workspace.catalog().read([&](Connection& db) { return changes_since(db, seen); });
  if (changes.starts_over) make_empty(index);
  Writer writer(index);
  if (changes.starts_over || seen.edits != changes.now.edits) {
    for (const auto& [article_id, edit] : article_edits(workspace.files(), never)) writer.put_edit(article_id, edit);
  }
  Copier copier(workspace, changes, writer);
  changes.starts_over ? copier.copy_all() : copier.copy_new(seen.generation);
  for (const auto& source : changes.rewritten) copier.copy_source(source);
  writer.finish(workspace.interrupt);
  // Folding one source's keys again, under keep_rows, can drop rows that no manifest's kind tells of.
  if (!changes.sources.empty() && !counts_agree(index, changes)) {
    for (const auto& source : index.column<string>("select source from sources")) copier.copy_source(source);
    writer.finish(workspace.interrupt);
  }
  set_mark(index, "generation", changes.now.generation);
  set_mark(index, "lineage", changes.now.lineage);
  set_mark(index, "edits", changes.now.edits);
}

}  // namespace headwater::index
