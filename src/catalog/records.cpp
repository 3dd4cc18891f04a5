#include "catalog/records.h"

#include "base/hash.h"

namespace headwater {
namespace {

using std::string;

// What has its default value is left out, which keeps lines short.
template <class T>
void write(Json& json, const char* name, const T& value) {
  if (value != T()) json[name] = value;
}
void write(Json& json, const char* name, Instant value) { write(json, name, to_micros(value)); }

Instant read_instant(const Json& json, const char* name) { return from_micros(json.value(name, std::int64_t{0})); }

Date read_date(const Json& json) {
  if (const auto date = parse_date(json.get<string>())) return *date;
  throw Error(ErrorKind::damaged, "{} is not a date", json.dump());
}

JobId read_job(const Json& json) { return {json.at("source"), json.at("job")}; }

}  // namespace

string digest_of(const Task& task) {
  Json asked = Json::array();
  for (const auto& unit : task.units) asked.push_back({unit.label(), unit.params, unit.cursor});
  return quick_digest(to_text(asked));
}

void to_json(Json& json, const Unit& unit) {
  json = {{"key", unit.key}};
  if (unit.days) json["days"] = Json::array({format_date(unit.days->first), format_date(unit.days->last)});
  write(json, "params", unit.params);
  write(json, "opens", unit.opens);
  write(json, "due", unit.due);
  write(json, "final_at", unit.final_at);
  write(json, "recheck", unit.recheck.count());
  write(json, "edition", unit.edition);
  write(json, "cursor", unit.cursor);
}

void from_json(const Json& json, Unit& unit) {
  unit = {.key = json.at("key"),
          .params = json.value("params", Params()),
          .opens = read_instant(json, "opens"),
          .due = read_instant(json, "due"),
          .final_at = read_instant(json, "final_at"),
          .recheck = Duration(json.value("recheck", std::int64_t{0})),
          .edition = json.value("edition", ""),
          .cursor = json.value("cursor", "")};
  if (json.contains("days")) unit.days = Days{read_date(json["days"].at(0)), read_date(json["days"].at(1))};
}

void to_json(Json& json, const Settlement& settlement) {
  json = {{"outcome", name_of(settlement.outcome)}};
  write(json, "detail", settlement.detail);
  write(json, "cursor", settlement.cursor);
}

void from_json(const Json& json, Settlement& settlement) {
  settlement = {named<Outcome>(json.at("outcome").get<string>()), json.value("detail", ""), json.value("cursor", "")};
}

void to_json(Json& json, const Flaw& flaw) { json = {{"cause", name_of(flaw.cause)}, {"detail", flaw.detail}}; }

void from_json(const Json& json, Flaw& flaw) {
  flaw = {named<ErrorKind>(json.at("cause").get<string>()), json.at("detail")};
}

void to_json(Json& json, const RawObject& object) {
  json = {{"sha256", object.sha256}, {"size", object.size},          {"pack", object.pack},
          {"offset", object.offset}, {"length", object.stored_size}, {"codec", name_of(object.codec)}};
}

void from_json(const Json& json, RawObject& object) {
  object = {json.at("sha256"), json.at("size"),   json.at("pack"),
            json.at("offset"), json.at("length"), named<RawObject::Codec>(json.at("codec").get<string>())};
}

void to_json(Json& json, const FetchRecord& fetch) {
  json = {{"type", "fetch"},     {"id", to_micros(fetch.id)}, {"source", fetch.of.source},
          {"job", fetch.of.job}, {"run_id", fetch.run_id},    {"url", fetch.request.url}};
  write(json, "query", fetch.request.query);
  write(json, "role", fetch.request.role);
  write(json, "conditional", fetch.request.conditional);
  write(json, "final_url", fetch.final_url);
  write(json, "moved", fetch.moved);
  write(json, "refusal", fetch.refusal);
  write(json, "status", fetch.status);
  write(json, "headers", fetch.headers);
  write(json, "error", fetch.error);
  write(json, "task", fetch.task);
  write(json, "imported_from", fetch.imported_from);
  write(json, "stated_at", fetch.stated_at.value_or(Instant()));
  if (fetch.body) json["body"] = *fetch.body;
}

void from_json(const Json& json, FetchRecord& fetch) {
  fetch = {.id = from_micros(json.at("id")),
           .of = read_job(json),
           .run_id = json.at("run_id"),
           .request = {json.at("url"), json.value("query", Params()), json.value("role", "")},
           .status = json.value("status", 0),
           .headers = json.value("headers", Params()),
           .error = json.value("error", ""),
           .task = json.value("task", ""),
           .imported_from = json.value("imported_from", ""),
           .final_url = json.value("final_url", ""),
           .refusal = json.value("refusal", ""),
           .moved = json.value("moved", false)};
  fetch.request.conditional = json.value("conditional", false);
  if (json.contains("stated_at")) fetch.stated_at = read_instant(json, "stated_at");
  if (json.contains("body")) fetch.body = json["body"].get<RawObject>();
}

void to_json(Json& json, const SealRecord& seal) {
  json = {{"type", "seal"},        {"id", to_micros(seal.id)}, {"source", seal.of.source}, {"job", seal.of.job},
          {"run_id", seal.run_id}, {"units", seal.task.units}, {"fetches", Json::array()}};
  for (const Instant fetch : seal.fetches) json["fetches"].push_back(to_micros(fetch));
  write(json, "imported", seal.imported);
  if (seal.flaw) json["flaw"] = *seal.flaw;
}

void from_json(const Json& json, SealRecord& seal) {
  seal = {.id = from_micros(json.at("id")),
          .of = read_job(json),
          .run_id = json.at("run_id"),
          .task = {.units = json.at("units").get<std::vector<Unit>>()}};
  if (seal.task.units.empty()) throw Error(ErrorKind::damaged, "a seal has no units");
  for (const auto& fetch : json.at("fetches")) seal.fetches.push_back(from_micros(fetch));
  seal.imported = json.value("imported", false);
  if (json.contains("flaw")) seal.flaw = json["flaw"].get<Flaw>();
}

}  // namespace headwater
