#pragma once

#include <array>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include "formats/xml.h"
#include "schema/column.h"

namespace headwater::sec::xbrl {

inline constexpr Text instance_space = "http://www.xbrl.org/2003/instance";
inline constexpr std::array<Text, 2> inline_spaces{"http://www.xbrl.org/2013/inlineXBRL",
                                                   "http://www.xbrl.org/2008/inlineXBRL"};

struct Taxonomy {
  std::string name, version;
};

// By a namespace and the prefix that the filer gave it.
Taxonomy identify(const XmlName& name);
bool is_standard_taxonomy(Text space);

struct Context {
  bool is_defined = false;
  Maybe<Integer> cik{};
  Maybe<Date> start{}, end{};
  std::string dimensions{};
  bool operator==(const Context&) const = default;
};

// Its context and unit may be defined after it, or in another file of the report.
struct Fact {
  const Taxonomy* taxonomy = nullptr;
  const Context* context = nullptr;
  const std::string* unit = nullptr;  // of a numeric fact
  std::string name{}, id{}, decimals{};
  std::string value{};  // as an instance would write it
  std::string error{};  // if set, there is no value
  bool is_nil = false;
};

// One XBRL report: an instance, or a set of inline documents.
class Report {
 public:
  Report() = default;
  Report(const Report&) = delete;
  Report& operator=(const Report&) = delete;

  // A fact with all but its value. The reference stays valid.
  Fact& add_fact(const XmlName& name, const XmlElement& element);
  Context& context(Text id);
  std::string& unit(Text id);
  const Taxonomy& taxonomy(const XmlName& name);

  [[nodiscard]] const std::deque<Fact>& facts() const { return facts_; }
  // Throws `unparsable` if there are no facts, or one refers to a context or unit that is not defined.
  void require_complete() const;

 private:
  std::deque<Fact> facts_;
  std::map<std::string, Context, std::less<>> contexts_;
  std::map<std::string, std::string, std::less<>> units_;
  std::map<std::string, Taxonomy, std::less<>> taxonomies_;  // by namespace
};

// Reads contexts and units, which instances and inline documents write alike.
class ResourceReader final : public XmlHandler {
 public:
  explicit ResourceReader(Report& report) : report_(report) {}

  // Whether this element, or else the next event, is part of a context or a unit.
  [[nodiscard]] bool claims(const XmlElement& element) const;
  [[nodiscard]] bool is_reading() const { return depth_ > 0; }

  void start(const XmlElement& element, const XmlScope& scope) override;
  void end(const XmlName& name, const XmlScope& scope) override;
  void text(Text piece) override { text_ += piece; }

 private:
  std::string qualified(const XmlName& name);
  void end_context();
  void end_unit();

  Report& report_;
  int depth_ = 0;
  std::string id_, text_, axis_, unit_;
  Context context_;
  std::map<std::string, std::string> members_;
};

}  // namespace headwater::sec::xbrl
