#include "app/sources.h"

#include "app/articles.h"
#include "app/feed_discovery.h"
#include "base/strings.h"
#include "config/toml_text.h"
#include "formats/links.h"
#include "formats/text.h"
#include "formats/web_text.h"
#include "pipeline/purge.h"
#include "providers/news/feed_reader.h"
#include "raw/names.h"
#include "raw/sidecar.h"

namespace headwater::app {
namespace {

using std::string;

constexpr std::size_t widest_name = 60;

string removed_file_of(const string& name) { return fmt::format("sources.d/{}.removed", file_name_for(name)); }

// "The Daily News: Markets" becomes "the-daily-news-markets".
string name_from(std::string_view title) {
  string name;
  for (const char c : to_lower(printable(title))) {
    const bool kept = is_digit(c) || (c >= 'a' && c <= 'z') || static_cast<unsigned char>(c) >= 0x80;
    if (kept || (!name.empty() && name.back() != '-')) name += kept ? c : '-';
  }
  name = string(fit_width(name, widest_name));
  return name.ends_with('-') ? name.substr(0, name.size() - 1) : name;
}

string host_name(const string& url) {
  const auto key = link_key(url);
  return name_from(key.substr(0, key.find_first_of(":/")).substr(key.starts_with("www.") ? 4 : 0));
}

// The feeds of the settings, and those added since they were read.
class FeedList {
 public:
  explicit FeedList(Project& project) : files_(project.folder()), providers_(project.configuration().providers) {
    const Workspace& workspace = project.open();
    names_.insert_range(sources_in_raw(workspace.files()));
    for (const auto& source : workspace.sources) {
      names_.insert(source.name);
      if (!source.is_removed()) by_link_[link_key(source.endpoint.service.site)] = source.name;
    }
  }

  [[nodiscard]] bool is_taken(const string& name) const {
    return names_.contains(name) || files_.exists(source_file(name));
  }

  void add(const string& wanted_name, const string& address, const FeedSettings& settings) {
    // Escaped, since settings would read ${NAME} from the environment and send it to whoever wrote the address.
    const auto url = replace_all(link_to_request(address), "${", "%24%7B");
    if (const auto known = by_link_.find(link_key(url)); known != by_link_.end())
      return report_.add(known->second, url, "already there");
    const auto stem = wanted_name.empty() ? "feed" : wanted_name;
    auto name = stem;
    for (int serial = 2; is_taken(name); ++serial) name = fmt::format("{}-{}", stem, serial);
    Json keys{{"provider", "feed"}, {"url", url}, {"created_at", format_instant(wall_clock())}};
    if (settings.timezone) keys["timezone"] = *settings.timezone;
    if (settings.full_text) keys["full_text"] = true;
    const string text = source_as_toml(name, keys);
    if (const auto fault = fault_in(source_file(name), text))
      return report_.add(name, names_a_user(url) ? "" : url, "skipped: " + *fault);
    files_.put(source_file(name), text);
    names_.insert(name);
    by_link_[link_key(url)] = name;
    report_.add(name, url, "added");
  }

  Report& report() { return report_; }

 private:
  // One file that does not load would stop every command.
  [[nodiscard]] std::optional<string> fault_in(const string& file, const string& text) const {
    try {
      load_configuration({files_.root(), {{string(settings_name), ""}, {file, text}}, true}, providers_);
      return {};
    } catch (const Error& error) {
      return without_place(error);
    }
  }

  Storage files_;
  const std::vector<Provider>& providers_;
  std::set<string> names_;
  std::map<string, string> by_link_;
  Report report_{{{"name"}, {"url"}, {"result"}}};
};

void check(const FeedSettings& settings) {
  if (settings.timezone) [[maybe_unused]]
    const Zone known(*settings.timezone);
  if (settings.name && !is_good_source_name(*settings.name))
    throw Error(ErrorKind::usage, "{} cannot name a source", excerpt(*settings.name))
        .with_hint("use no slash, and do not begin with . _ or -");
}

}  // namespace

Report add_source(Project& project, const string& address, const FeedSettings& settings) {
  check(settings);
  FeedList feeds(project);
  if (settings.name && feeds.is_taken(*settings.name)) {
    throw Error(ErrorKind::usage, "the name {} is taken, by a source or by the data of a removed one",
                excerpt(*settings.name))
        .with_hint("give another --name, or free it with `headwater sources remove NAME --purge`");
  }
  const auto url = discover_feed(project.open(), address.contains("://") ? address : "https://" + address);
  feeds.add(settings.name.value_or(host_name(url)), url, settings);
  return feeds.report();
}

Report import_sources(Project& project, const Path& opml, const FeedSettings& settings) {
  check(settings);
  std::vector<news::Subscription> listed;
  try {
    const Bytes text = decode_web_text(read_file(opml), "");
    listed = news::read_opml(text.view());
  } catch (const Error& error) {
    throw Error(ErrorKind::usage, "{}: {}", opml.string(), error.what())
        .with_hint("export the list from your feed reader as OPML");
  }
  FeedList feeds(project);
  for (const auto& [title, url] : listed) {
    if (is_web_link(url)) {
      feeds.add(name_from(title).empty() ? host_name(url) : name_from(title), url, settings);
    } else {
      feeds.report().add(title, names_a_user(url) ? "" : url, "skipped: not an http or https address");
    }
  }
  return feeds.report();
}

Report remove_source(Project& project, const string& name, bool purge) {
  const Source& source = project.source(name);
  const Storage files(project.folder());
  const bool has_own_file = files.exists(source_file(name)) || source.is_removed();
  if (!has_own_file && !purge) {
    throw Error(ErrorKind::usage, "{} was not added by command, and we do not edit your files", excerpt(name))
        .with_hint("set `enabled = false` in its table; or delete its data with --purge, and then the table");
  }
  const Workspace& workspace = project.open_to_write();
  if (files.exists(source_file(name))) files.move(source_file(name), removed_file_of(name));  // so that no run begins
  if (purge) {
    withdraw_edits(project, source);
    purge_source(workspace, source);
    forget_deleted_articles(project);
    workspace.catalog().write([&](Connection& db) { db.execute("delete from open_alerts where source = ?", name); });
  }
  const bool keeps_data = std::ranges::contains(sources_in_raw(workspace.files()), name);
  if (!keeps_data) files.remove(removed_file_of(name));
  Report report{{{"name"}, {"result"}}};
  report.add(name, purge ? "purged" : "removed");
  if (keeps_data)
    report.notes.push_back(
        fmt::format("its data stays, and its settings are in {}; --purge deletes both", removed_file_of(name)));
  if (!has_own_file)
    report.notes.emplace_back("its settings are still there: delete its table, or the next run collects again");
  return report;
}

string source_file(const string& name) { return fmt::format("sources.d/{}.toml", file_name_for(name)); }

}  // namespace headwater::app
