#include "providers/g2b/rows.h"

#include "base/strings.h"
#include "providers/g2b/api.h"
#include "providers/g2b/tables.h"

namespace headwater::g2b {
namespace {

// Reads typed fields. One that cannot be read is null, and is kept as text, so that it costs no one the other rows.
class Fields {
 public:
  explicit Fields(const Record& row) : row_(row) {}

  Maybe<Decimal38> amount(Text field) {
    const auto text = row_.get(field);
    try {
      return text.transform([](Text digits) { return parse_decimal<Decimal38>(replace_all(digits, ",", "")); });
    } catch (const Error&) {
      unread_[field] = text.value_or("");
      return {};
    }
  }

  Maybe<Instant> time(Text field) {
    const auto text = row_.get(field);
    const auto wall = parse_instant(replace_all(text.value_or(""), "\u00A0", " "));
    if (text && !wall) unread_[field] = *text;
    return wall.transform([](Instant at) { return seoul().at(at); });
  }

  [[nodiscard]] Maybe<std::string> unread() const {
    return unread_.is_null() ? std::nullopt : std::optional(to_text(unread_));
  }

 private:
  const Record& row_;
  Json unread_;
};

Text order_of(const Record& row) { return row.get("bidNtceOrd").value_or("000"); }
Text lot_of(const Record& row) { return row.get("bidClsfcNo").value_or("0"); }
Text rebid_of(const Record& row) { return row.get("rbidNo").value_or("000"); }

}  // namespace

std::string key_of(const Record& row) {
  return fmt::format("{} {} {} {}", row.require("bidNtceNo"), order_of(row), lot_of(row), rebid_of(row));
}

void add_notice(const Record& row, const RowContext& context, Sink& sink) {
  Fields fields(row);
  const auto posted = fields.time("bidNtceDt"), closes = fields.time("bidClseDt"), opens = fields.time("opengDt");
  const auto latest = std::max({posted, fields.time("rgstDt"), fields.time("chgDt")});
  const auto estimate = fields.amount("presmptPrce");
  const auto budget = fields.amount("asignBdgtAmt").or_else([&] { return fields.amount("bdgtAmt"); });
  const auto contact = [&](Text field) { return context.contacts ? row.get(field) : std::nullopt; };
  sink.rows(notices).add(row.require("bidNtceNo"), order_of(row), context.kind, row.get("ntceKindNm"),
                         row.get("bidNtceNm"), row.get("dminsttNm"), row.get("dminsttCd"), row.get("ntceInsttNm"),
                         posted, closes, opens, estimate, budget, row.get("cntrctCnclsMthdNm"),
                         row.get("befBidBbancNo"), row.get("chgNtceRsn"), row.get("bidNtceDtlUrl"),
                         contact("ntceInsttOfclNm"), contact("ntceInsttOfclTelNo"), contact("ntceInsttOfclEmailAdrs"),
                         fields.unread(), latest.value_or(context.fetched));
}

void add_award(const Record& row, const RowContext& context, Sink& sink) {
  Fields fields(row);
  const auto amount = fields.amount("sucsfbidAmt"), rate = fields.amount("sucsfbidRate");
  const auto opened = fields.time("rlOpengDt"), registered = fields.time("rgstDt");
  const auto business_no = row.get("bidwinnrBizno").transform([](Text text) { return replace_all(text, "-", ""); });
  sink.rows(awards).add(row.require("bidNtceNo"), order_of(row), lot_of(row), rebid_of(row), context.kind,
                        row.get("bidNtceNm"), row.get("dminsttNm"), row.get("bidwinnrNm"), business_no, amount, rate,
                        row.get("prtcptCnum").and_then(parse_number<>), opened, registered, fields.unread(),
                        registered.value_or(context.fetched));
}

}  // namespace headwater::g2b
