#include "cli/reference_pages.h"

#include <fmt/ranges.h>

#include <cstdlib>
#include <map>

#include "app/collecting.h"
#include "app/derived.h"
#include "base/quantities.h"
#include "base/strings.h"
#include "catalog/migrations.h"
#include "cli/command.h"
#include "config/survey.h"
#include "query/sql.h"

namespace headwater {
namespace {

using std::string;

string opening(std::string_view title, std::string_view page) {
  return fmt::format(
      "<!-- Written by `headwater reference {}`. Change the code, then run `./dev reference`. -->\n# {}\n\n", page,
      title);
}

string prose(std::string_view text) { return replace_all(replace_all(text, "|", "\\|"), "<", "&lt;"); }

string code(std::string_view text) { return fmt::format("`{}`", text); }

template <class Names>
string code_list(const Names& names) {
  return fmt::to_string(fmt::join(names | std::views::transform(code), ", "));
}

template <class... Cells>
string row(const Cells&... cells) {
  return fmt::format("| {} |\n", fmt::join(std::array{string(cells)...}, " | "));
}

template <class... Names>
string heading_row(const Names&... names) {
  return "\n" + row(names...) + row((std::ignore = names, "---")...);
}

// What `headwater init` writes for every provider, in a folder that goes when this does.
class ExampleFolder {
 public:
  explicit ExampleFolder(const std::vector<Provider>& providers)
      : path_(std::filesystem::temp_directory_path() / "headwater-reference-XXXXXX") {
    if (mkdtemp(path_.data()) == nullptr) throw io_error("create", path_, {errno, std::generic_category()});
    app::init(path_, providers,
              providers | std::views::transform(&Provider::name) | std::ranges::to<std::vector<string>>());
  }
  ~ExampleFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }
  ExampleFolder(const ExampleFolder&) = delete;
  ExampleFolder& operator=(const ExampleFolder&) = delete;

  [[nodiscard]] Path path() const { return path_; }

 private:
  string path_;
};

string columns_table(std::span<const Column> columns) {
  string text = heading_row("Column", "Type", "Meaning");
  for (const auto& column : columns) {
    text += row(column.role == Role::key ? "**" + code(column.name) + "**" : code(column.name),
                fmt::format("{}{}", sql_name(column.type), column.nullable ? ", or null" : ""),
                prose(column.about) + (column.role == Role::hindsight ? " (hindsight)" : ""));
  }
  return text;
}

string section(std::string_view name, std::string_view about) {
  return fmt::format("\n### {}\n\n{}{}{}\n", code(name), to_upper(about.substr(0, 1)),
                     prose(about.substr(about.empty() ? 0 : 1)), about.ends_with('.') ? "" : ".");
}

string stored_table(const Table& table) {
  string text = section(table.name(), table.options().about);
  if (table.is_partitioned())
    text += fmt::format("Its files are split by {}.\n", code(table.options().partitioning.column));
  return text + columns_table(table.columns().first(table.fetch_id()));
}

// Only DuckDB knows the columns of a view.
std::map<string, std::vector<string>> described_columns(Project& project) {
  std::map<string, std::vector<string>> columns;
  const Report all = query_report(
      project.open(), app::derived_tables(project),
      "select table_name, column_name, lower(data_type) from information_schema.columns order by ordinal_position");
  for (const auto& cells : all.rows) {
    const auto type = replace_all(cells[2].get<string>(), "timestamp with time zone", "timestamptz");
    columns[cells[0]].push_back(
        fmt::format("{} {}", code(cells[1].get<string>()), replace_all(type, "varchar", "text")));
  }
  return columns;
}

using Keys = std::map<string, string>;  // each with the value that it takes

string keys_table(const Keys& keys) {
  string text = heading_row("Key", "Value");
  for (const auto& [name, value] : keys) text += row(code(name), prose(value));
  return text;
}

string provider_settings(const Source& source, const Keys& own_keys) {
  const auto& rates = source.endpoint.rates;
  const auto jobs = source.jobs | std::views::transform([](const auto& job) { return job->info().name; });
  string text = fmt::format("\n## {0}\n\n```toml\n[sources.{0}]\n{1}```\n", source.name, source.provider->example);
  text += keys_table(own_keys);
  text += fmt::format("\nWith the example as it stands, `every` is {}, `max_body` {} and `rate` {}. Its jobs are {}.\n",
                      format_duration(source.every), format_size(source.endpoint.max_body),
                      rates.empty() ? "off" : code_list(rates | std::views::transform(format_rate)), code_list(jobs));
  return text;
}

}  // namespace

string commands_page(const std::vector<Provider>& /*providers*/) {
  string text =
      opening("Commands", "commands") +
      "Every command also takes `-C DIR`, the folder of `headwater.toml`, and [`--format`](../querying.md#output).\n" +
      heading_row("Command", "Does");
  string sections;
  for (const auto& [name, about, parameters, examples, action] : commands()) {
    text += row(fmt::format("[{}](#{})", code(name), replace_all(name, " ", "-")), prose(about));
    sections += fmt::format("\n## {}\n\n{}.\n", name, prose(about));
    if (!parameters.empty()) sections += heading_row("Parameter", "Meaning");
    for (const auto& parameter : parameters) sections += row(code(parameter.usage), prose(parameter.about));
    sections += fmt::format("\n```sh\nheadwater {}\n```\n", fmt::join(examples, "\nheadwater "));
  }
  return text + sections;
}

string tables_page(const std::vector<Provider>& providers) {
  const ExampleFolder folder(providers);
  const Interrupt interrupt;
  Observer silent;
  Project project(load_configuration({folder.path()}, providers), interrupt, silent);
  const auto described = described_columns(project);

  string text = opening("Tables", "tables") + R"(## Stored

Keys are bold. Each of these also has `_fetch_id` and `_known_from`, and a twin `x_history` with every version and
`_known_to`. A column of hindsight is null under `--available-by`. See [Querying](../querying.md).
)";
  for (const Table* table : project.open().tables) text += stored_table(*table);

  text += "\n## Derived\n\nThese are worked out by each query that names them.\n";
  for (const auto& derived : app::derived_tables(project)) {
    const auto [name, about] = std::visit([](const auto& held) { return std::tie(held.name, held.about); }, derived);
    if (name.starts_with('_')) continue;
    const auto* computed = std::get_if<ComputedTable>(&derived);
    text += section(name, about);
    text += computed != nullptr ? columns_table(computed->columns)
                                : fmt::format("\n{}\n", fmt::join(described.at(name), ", "));
  }

  text += "\n## The catalog\n\nThe operational state, which a release may change.\n" + heading_row("Table", "Columns");
  for (const auto& name : catalog::table_names())
    text += row(code(name), fmt::to_string(fmt::join(described.at(name), ", ")));
  return text;
}

string settings_page(const std::vector<Provider>& providers) {
  const ExampleFolder folder(providers);
  std::vector<Source> sources;
  Keys top;
  std::map<string, Keys> by_source;
  for (const auto& [table, name, value] :
       survey_settings([&] { sources = load_configuration({folder.path()}, providers).sources; })) {
    if (table.empty()) top.emplace(name, value);
    if (table.size() == 2) by_source[table.back()].emplace(name, value);
  }
  Keys common = by_source.begin()->second;
  for (const auto& [source, keys] : by_source)
    std::erase_if(common, [&](const auto& key) { return !keys.contains(key.first); });

  string text =
      opening("Keys of headwater.toml", "settings") +
      "Every key that the program reads. [Settings](../settings.md) and the providers' pages say what each means.\n";
  text += "\n## At the top\n" + keys_table(top) + "\n## Every source\n" + keys_table(common);
  for (const auto& source : sources) {
    Keys& own = by_source[source.name];
    std::erase_if(own, [&](const auto& key) { return common.contains(key.first); });
    text += provider_settings(source, own);
  }
  return text;
}

}  // namespace headwater
