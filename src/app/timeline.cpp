#include "app/timeline.h"

#include <fmt/ranges.h>

#include <map>
#include <set>

#include "app/companies.h"
#include "app/derived.h"
#include "base/strings.h"
#include "derived/companies/load.h"
#include "derived/index/article_index.h"
#include "query/sql.h"
#include "query/views.h"
#include "raw/decisions.h"

namespace headwater::app {
namespace {

using std::string;

constexpr std::string_view acknowledgement = "acknowledgement";

// An earlier copy that arrives late renames its story. So it is members that are acknowledged, and not ids.
constexpr auto members = R"(
    with members as (
      select event_id, company_id, kind, occurred_at, title, url, source_table as source, source_table || ':' || record_id as member
      from event_members
      union all
      select 'news:' || story_id, about, 'news', seen_at, title, url, source, 'news:' || article_id from _told) )";

constexpr auto events_of_companies = R"(
    select event_id, company_id, kind, min(occurred_at) as occurred_at,
           first(title order by occurred_at, member) as title, first(url order by occurred_at, member) as url,
           count(*) as members, string_agg(distinct source, ', ' order by source) as sources
    from members where company_id in {} and source not in {}
    and event_id not in (select event_id from members where member in {})
    group by event_id, company_id, kind having max(occurred_at) >= timestamptz '{}' order by 4, 1, 2)";

string sql_list(const std::vector<string>& texts) {
  return fmt::format("(select unnest([{}]::text[]))", fmt::join(texts | std::views::transform(sql_literal), ", "));
}

// The articles of the stories that matter, by the company that they are about.
using Told = std::map<string, std::vector<ArticleIndex::Member>>;

Report query(Project& project, const string& sql, const Told& told) {
  const auto fill = [&](const ComputedTable::Inputs& /*unused*/, auto rows) {
    for (const auto& [company_id, articles] : told) {
      for (const auto& [story_id, article_id, source, seen_at, title, url] : articles)
        rows.add(story_id, article_id, company_id, source, seen_at, Maybe<Text>(title), Maybe<Text>(url));
    }
  };
  auto tables = derived_tables(project);
  tables.emplace_back(computed_table("_told", "", "", fill, column<Text>("story_id", ""),
                                     column<Text>("article_id", ""), column<Text>("about", ""),
                                     column<Text>("source", ""), column<Instant>("seen_at", ""),
                                     column<Maybe<Text>>("title", ""), column<Maybe<Text>>("url", "")));
  return query_report(project.open(), tables, members + sql);
}

}  // namespace

Report timeline(Project& project, const std::vector<string>& companies, const TimelineOptions& options) {
  const Workspace& workspace = project.open();
  std::vector<string> left_out;
  std::vector<string> acknowledged;
  for (const auto& name : options.without) left_out.push_back(project.source(name).name);
  if (options.consumer) {
    for (const Source& source : workspace.sources) {
      if (!source.for_consumers) left_out.push_back(source.name);
    }
    for (const Json& decision : decisions(workspace.files(), acknowledgement)) {
      if (decision.at("consumer") == *options.consumer)
        acknowledged.append_range(decision.at("members").get<std::vector<string>>());
    }
  }
  const Directory directory = load_directory(workspace);
  std::vector<string> ids;
  for (const auto& company : companies) ids.push_back(company_id_of(directory, company));
  ArticleIndex& index = project.article_index();
  index.refresh(workspace);
  index.refresh_mentions(directory, workspace.interrupt);
  Told told;
  for (const auto& id : ids) told[id] = index.stories_that_mention(id);
  Report report = query(project,
                        fmt::format(events_of_companies, sql_list(ids), sql_list(left_out), sql_list(acknowledged),
                                    format_instant(options.since.value_or(Instant()))),
                        told);
  for (auto& column : report.columns) {
    if ((column.name == "company_id" && told.size() == 1) || column.name == "url") column.look = Report::Look::hidden;
  }
  return report;
}

Report acknowledge(Project& project, const string& consumer, const std::vector<string>& event_ids) {
  Report report{{{"consumer"}, {"event_id"}}};
  if (event_ids.empty()) return report;
  const Workspace& workspace = project.open_to_write();
  project.article_index().refresh(workspace);
  std::vector<ArticleIndex::Member> told;
  for (const std::string_view id : event_ids) {
    if (id.starts_with("news:"))
      told.append_range(project.article_index().story_with(string(id.substr(id.find(':') + 1))));
  }
  const Report found = query(project,
                             fmt::format("select distinct event_id, member from members where event_id in "
                                         "(select event_id from members where event_id in {0} or member in {0})",
                                         sql_list(event_ids)),
                             {{"", told}});
  const auto known = found.rows | std::views::join | std::ranges::to<std::set>();
  for (const auto& id : event_ids) {
    if (!known.contains(id))
      throw Error(ErrorKind::usage, "there is no event {}", excerpt(id))
          .with_hint("ids come from `headwater timeline`; nothing was acknowledged");
    report.add(consumer, id);
  }
  Json names = Json::array();
  for (const auto& row : found.rows) names.push_back(row[1]);
  record_decision(workspace.store, acknowledgement, {{"consumer", consumer}, {"members", names}});
  return report;
}

}  // namespace headwater::app
