#include "app/news_sources.h"

#include <algorithm>
#include <array>

#include "app/fields.h"
#include "app/sources.h"
#include "base/offline.h"
#include "base/strings.h"
#include "catalog/sources.h"
#include "config/toml_text.h"
#include "fetch/address.h"
#include "formats/links.h"
#include "formats/text.h"
#include "providers/news/poll.h"
#include "raw/sidecar.h"

namespace headwater::app {
namespace {

using std::string, std::string_view;

struct Kind {
  string_view source_type, provider;
};
constexpr std::array kinds{Kind{"rss", "feed"}, Kind{"api", "json_api"}, Kind{"scraping", "web"}};

// Keys that have a field of their own, or that a client may not choose.
constexpr auto reserved_keys = std::to_array<string_view>(
    {"provider", "url", "enabled", "every", "confined", "created_at", "updated_at", "base_url", "max_body"});
constexpr auto read_only_fields =
    std::to_array<string_view>({"provider", "is_editable", "article_count", "last_collected_at",
                                "last_collected_at_display", "created_at", "updated_at"});
constexpr auto secret_key = "api_key";

const Kind* kind_of(const Source& source) {
  const auto* kind = std::ranges::find(kinds, source.provider->name, &Kind::provider);
  return kind == kinds.end() ? nullptr : kind;
}

// Null unless it is editable.
Json written_keys(const Project& project, const Source& source) {
  if (kind_of(source) == nullptr || source.file != source_file(source.name)) return {};
  return sole_source_in(Bytes(project.configuration().folder.files.at(source.file)), source.name);
}

Instant file_time(const Project& project, const Source& source) {
  std::error_code gone;
  const auto time = last_write_time(project.folder() / (source.file.empty() ? settings_name : source.file), gone);
  return gone ? wall_clock() : std::chrono::floor<Duration>(std::chrono::file_clock::to_sys(time));
}

Instant created_at(const Project& project, const Source& source) {
  return source.created_at ? *source.created_at : file_time(project, source);
}

bool is_plain_value(const Json& value) {
  if (!value.is_string()) return value.is_boolean() || value.is_number_integer();
  const auto& text = value.get_ref<const string&>();
  return text.size() <= 2000 && printable(text) == text && !text.contains("${");
}

// A source's keys, with a client's changes applied one by one.
class Draft {
 public:
  Draft(Project& project, const Source* existing, Json keys)
      : project_(project),
        existing_(existing),
        name_(existing != nullptr ? existing->name : ""),
        before_(keys),
        keys_(std::move(keys)) {}

  SavedSource save(const Json& fields) {
    for (const auto& [field, value] : fields.items()) apply(field, value);
    if (name_.empty()) errors_.add("name", "is required");
    if (!keys_.contains("url")) errors_.add("url", "is required");
    if (keys_.value("provider", "") == "web" && !keys_.contains("items")) keys_["items"] = "article";
    if (existing_ != nullptr) guard_credentials(fields);
    errors_.throw_if_any();
    keys_["updated_at"] = format_instant(wall_clock());
    if (!keys_.contains("created_at"))
      keys_["created_at"] =
          existing_ != nullptr ? Json(format_instant(created_at(project_, *existing_))) : keys_["updated_at"];

    SettingsFolder folder = project_.configuration().folder.frozen();
    if (existing_ != nullptr) folder.files.erase(existing_->file);
    const string text = folder.files[source_file(name_)] = source_as_toml(name_, keys_);
    SavedSource saved{name_, load(std::move(folder))};
    const Storage files(project_.folder());
    if (existing_ != nullptr && existing_->name != name_) files.remove(existing_->file);
    files.put(source_file(name_), text);
    using enum std::filesystem::perms;
    if (keys_.contains(secret_key)) permissions(files.root() / source_file(name_), owner_read | owner_write);
    return saved;
  }

 private:
  void apply(const string& field, const Json& value) {
    if (field == "name") return set_name(errors_.line(field, value, 100));
    if (field == "url") return set_url(errors_.line(field, value, 500));
    if (field == "source_type") return set_kind(value);
    if (field == "collection_interval") return set_interval(value);
    if (field == "settings") return set_more(value);
    if (field == "is_active") {
      keys_["enabled"] = errors_.flag(field, value);
    } else if (!std::ranges::contains(read_only_fields, field)) {
      errors_.add(field, "is not a field of a source");
    }
  }

  [[nodiscard]] bool has_data(const string& name) const {
    return !project_.open().files().list(raw_folder(name)).empty();
  }

  void set_name(const string& name) {
    if (name == name_ || errors_.has("name")) return;
    if (!is_good_source_name(name))
      return errors_.add("name", "also names a folder, so it takes no slash and does not begin with . _ or -");
    if (project_.find_source(name) != nullptr || has_data(name) || exists(project_.folder() / source_file(name)))
      errors_.add("name", "is taken");
    if (existing_ != nullptr && has_data(existing_->name))
      errors_.add("name", "cannot change once anything is collected, since raw and the ids of articles bear it");
    name_ = name;
  }

  void set_url(const string& typed) {
    if (errors_.has("url") || (existing_ != nullptr && typed == news_options(*existing_)->url)) return;
    const auto url = is_web_link(typed) ? Url::parse(link_to_request(typed)) : std::nullopt;
    if (!url) return errors_.add("url", "must be an http or https address, with no password in it");
    if (typed.contains("${")) return errors_.add("url", "may not read the environment");
    // A name is judged when it is connected to. This only says at once what is certain.
    if ((is_loopback(url->host) || is_private_literal(url->host)) &&
        !url->is_among(project_.configuration().allow_hosts))
      errors_.add("url", "is a private address, which allow_hosts in headwater.toml does not list");
    keys_["url"] = typed;
    keys_["confined"] = true;
  }

  void set_kind(const Json& value) {
    const auto* kind = std::ranges::find(kinds, value.is_string() ? value.get<string>() : "", &Kind::source_type);
    if (kind == kinds.end()) return errors_.add("source_type", "must be rss, api or scraping");
    if (existing_ != nullptr && kind != kind_of(*existing_)) {
      if (has_data(existing_->name))
        errors_.add("source_type", "cannot change once anything is collected, since raw could not be read again");
      if (keys_.value("items", Json()) == before_.value("items", Json())) keys_.erase("items");
    }
    keys_["provider"] = kind->provider;
  }

  void set_interval(const Json& value) {
    constexpr std::int64_t a_year = 366 * one_day / 1min;
    if (!value.is_number_integer() || value < 1 || value > a_year)
      return errors_.add("collection_interval", fmt::format("must be a whole number of minutes from 1 to {}", a_year));
    keys_["every"] = fmt::format("{}m", value.get<std::int64_t>());
  }

  // Keys that are left out stay, and null removes one.
  void set_more(const Json& settings) {
    if (!settings.is_object()) return errors_.add("settings", "must be an object");
    for (const auto& [key, value] : settings.items()) {
      if (value == before_.value(key, Json()) && key != secret_key) continue;
      const bool is_word =
          !key.empty() && std::ranges::all_of(key, [](char c) { return c == '_' || (c >= 'a' && c <= 'z'); });
      if (!is_word || std::ranges::contains(reserved_keys, key)) {
        errors_.add("settings", fmt::format("cannot set {}", excerpt(key)));
      } else if (value.is_null()) {
        keys_.erase(key);
      } else if (value.is_array() ? std::ranges::all_of(value, is_plain_value) : is_plain_value(value)) {
        keys_[key] = value;
      } else {
        errors_.add("settings",
                    fmt::format("must give {} plain text, a number, a flag or a list, with no ${{...}}", key));
      }
    }
  }

  // Otherwise a client could have a key that it may not read sent to an address of its choosing.
  void guard_credentials(const Json& fields) {
    if (keys_.value("url", "") == before_.value("url", "")) return;
    const bool has_old_key =
        keys_.contains(secret_key) && !fields.value("settings", Json::object()).contains(secret_key);
    if (has_old_key || to_text(keys_).contains("${"))
      errors_.add("url",
                  "cannot change while the source keeps a key or reads the environment; give settings.api_key anew");
  }

  Configuration load(SettingsFolder folder) {
    try {
      return load_configuration(std::move(folder), project_.configuration().providers);
    } catch (const Error& error) {
      errors_.add("settings", without_place(error));
      errors_.throw_if_any();
      throw;
    }
  }

  Project& project_;
  const Source* existing_;
  string name_;
  Json before_, keys_;
  FieldErrors errors_;
};

}  // namespace

const news::Options* news_options(const Source& source) {
  const auto* poll = source.jobs.empty() ? nullptr : dynamic_cast<const news::Poll*>(source.jobs.front().get());
  return poll == nullptr ? nullptr : &poll->options();
}

Json local_time(const Source* source, const Json& instant) {
  const auto time = instant.is_string() ? parse_instant(instant.get<string>()) : std::nullopt;
  if (!time) return {};
  const auto* options = source == nullptr ? nullptr : news_options(*source);
  const auto text = format_second(*time + (options == nullptr ? 0s : options->zone.offset_at(*time)));
  return replace_all(text.substr(0, text.size() - 1), "T", " ");
}

std::vector<const Source*> sources_by_age(Project& project) {
  std::vector<std::pair<Instant, const Source*>> all;
  for (const Source& source : project.configuration().sources) {
    if (!source.is_removed()) all.emplace_back(created_at(project, source), &source);
  }
  std::ranges::sort(all, std::greater());
  return all | std::views::values | std::ranges::to<std::vector>();
}

Json source_in_brief(const Source& source) {
  const Kind* kind = kind_of(source);
  return {{"name", source.name},
          {"provider", source.provider->name},
          {"url", kind != nullptr ? Json(news_options(source)->url) : Json()},
          {"source_type", kind != nullptr ? Json(kind->source_type) : Json()},
          {"is_active", source.enabled},
          {"collection_interval", std::chrono::ceil<std::chrono::minutes>(source.every).count()}};
}

Json describe_source(Project& project, const Source& source) {
  const auto status =
      project.open().catalog().read([&](Connection& db) { return catalog::source_status(db, source.name); });
  const Json collected_at = status.last_success_at ? Json(format_instant(*status.last_success_at)) : Json();
  const Json keys = written_keys(project, source);
  Json settings = keys.is_null() ? Json::object() : keys;
  for (const auto key : reserved_keys) settings.erase(key);
  settings.erase(secret_key);
  Json described = source_in_brief(source);
  described.update(
      {{"settings", settings},
       {"is_editable", !keys.is_null()},
       {"last_collected_at", collected_at},
       {"last_collected_at_display", local_time(&source, collected_at)},
       {"created_at", format_instant(created_at(project, source))},
       {"updated_at", format_instant(source.updated_at ? *source.updated_at : file_time(project, source))}});
  return described;
}

SavedSource create_source(Project& project, const Json& fields) {
  return Draft(project, nullptr, {{"provider", kinds.front().provider}}).save(fields);
}

SavedSource change_source(Project& project, const Source& source, const Json& fields) {
  require_editable(project, source);
  return Draft(project, &source, written_keys(project, source)).save(fields);
}

void require_editable(const Project& project, const Source& source) {
  if (source.is_removed() || !written_keys(project, source).is_null()) return;
  throw Refusal(Error(ErrorKind::usage, "{} is not a news source with a file of its own", excerpt(source.name))
                    .with_hint(fmt::format("change it in {}; no restart is needed",
                                           source.file.empty() ? settings_name : source.file)),
                Refusal::Reason::not_allowed);
}

Configuration delete_source(Project& project, const Source& source) {
  require_editable(project, source);
  remove_source(project, source.name, true);
  SettingsFolder folder = project.configuration().folder.frozen();
  folder.files.erase(source.file);
  return load_configuration(std::move(folder), project.configuration().providers);
}

}  // namespace headwater::app
