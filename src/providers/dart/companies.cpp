#include "base/strings.h"
#include "formats/zip.h"
#include "providers/dart/api.h"
#include "providers/dart/jobs.h"
#include "providers/dart/tables.h"

namespace headwater::dart {
namespace {

Unit register_unit() { return {.key = "register", .final_at = never, .recheck = one_day}; }

bool holds_register(const ZipArchive& archive) {
  return archive.size() > 0 && to_upper(archive.member(0).name).ends_with("CORPCODE.XML");
}

class CompaniesSync final : public Job {
 public:
  [[nodiscard]] Info info() const override {
    return {.name = "dart_companies_sync", .tables = {&companies}, .whole_by_default = true};
  }

  void plan(Planner& planner) const override { planner.want(register_unit()); }

  std::vector<Reply> fetch(const Task& /*task*/, Session& session) const override {
    return {session.get(call("corpCode.xml"))};
  }

  void parse(const Capture& capture, std::size_t /*part*/, Sink& sink) const override {
    const Reply& reply = capture.replies.front();
    auto rows = sink.rows(companies);
    std::size_t count = 0;
    read_records(unpack(reply), {"list"}, [&](const Record& row) {
      rows.add(row.require("corp_code"), row.get("corp_name").value_or(""), row.get("corp_eng_name"),
               row.get("stock_code"), row.get("modify_date").and_then(parse_date));
      ++count;
    });
    if (count == 0) return sink.settle(capture.task.units.front(), Outcome::unavailable, "DART sent no register");
    sink.complete(companies, Box(companies));  // the closing tag proves that the list is whole
  }

  [[nodiscard]] std::optional<Import> adopt(const File& file) const override {
    const std::string start = file.body->start(300);
    const bool is_mine = ZipArchive::begins(*file.body) ? holds_register(ZipArchive(file.body))
                                                        : start.contains("<result>") && start.contains("<corp_code>");
    if (!is_mine) return {};
    return Import{{.units = {register_unit()}}, call("corpCode.xml")};
  }

 private:
  static Bytes unpack(const Reply& reply) {
    if (!ZipArchive::begins(*reply.body)) return reply.body->bytes();
    const ZipArchive archive(reply.body);
    if (holds_register(archive)) return archive.read(0);
    throw Error(ErrorKind::unparsable, "the zip holds no CORPCODE.xml");
  }
};

class ProfilesSync final : public Job {
 public:
  explicit ProfilesSync(Selection selection) : selection_(std::move(selection)) {}

  [[nodiscard]] Info info() const override {
    return {.name = "dart_profiles_sync", .tables = {&profiles}, .whole_by_default = true};
  }

  void plan(Planner& planner) const override {
    for (const auto& code : selection_.corp_codes(planner))
      planner.want({.key = code, .final_at = never, .recheck = 30 * one_day});
  }

  std::vector<Reply> fetch(const Task& task, Session& session) const override {
    return {session.get(call("company.json", {{"corp_code", task.units.front().key}}))};
  }

  void parse(const Capture& capture, std::size_t /*part*/, Sink& sink) const override {
    const Record profile = read_list(capture.replies.front());
    if (profile.get("status") != "000") return;
    const auto business_no = profile.get("bizr_no").transform([](Text text) { return replace_all(text, "-", ""); });
    sink.rows(profiles).add(profile.require("corp_code"), profile.get("corp_name"), profile.get("stock_name"),
                            business_no, profile.get("jurir_no"), profile.get("corp_cls"), profile.get("induty_code"),
                            profile.get("adres"), profile.get("hm_url"), profile.get("est_dt").and_then(parse_date),
                            profile.get("acc_mt").and_then(parse_number<>));
  }

 private:
  Selection selection_;
};

}  // namespace

std::shared_ptr<const Job> companies_sync() { return std::make_shared<CompaniesSync>(); }

std::shared_ptr<const Job> profiles_sync(Selection selection) {
  return std::make_shared<ProfilesSync>(std::move(selection));
}

}  // namespace headwater::dart
