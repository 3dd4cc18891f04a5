#include "formats/json_reader.h"

#include "base/error.h"
#include "base/quantities.h"
#include "base/strings.h"
#include "formats/text.h"

namespace headwater {
namespace {

static_assert(Bytes::padding >= simdjson::SIMDJSON_PADDING);

constexpr std::int64_t most_bytes = 256 * megabyte;

std::string place_in(JsonDocument& document, std::string_view text) {
  const char* at = nullptr;
  if (document.current_location().get(at) != simdjson::SUCCESS) return "";
  const auto offset = static_cast<std::size_t>(at - text.data());
  return fmt::format(" at byte {}, {}", offset, excerpt(text.substr(offset, 30)));
}

}  // namespace

void read_json(const Bytes& bytes, const std::function<void(JsonDocument&)>& read) {
  if (bytes.size() > most_bytes) {
    throw Error(ErrorKind::oversized, "the JSON has {}, over the limit of {}", format_size(bytes.size()),
                format_size(most_bytes));
  }
  const Bytes utf8 = decode_text(bytes, "UTF-8");
  const std::string_view text = trim(utf8.view());
  if (!text.starts_with('{') && !text.starts_with('[')) {
    throw Error(ErrorKind::unparsable, "the body is not JSON: {}",
                text.empty() ? "it is empty" : "it begins " + excerpt(text, 40));
  }
  thread_local simdjson::ondemand::parser parser;
  JsonDocument document;
  if (const auto error = parser.iterate(text, text.size() + Bytes::padding).get(document)) {
    throw Error(ErrorKind::unparsable, "the JSON is cut off or ill-formed: {}", simdjson::error_message(error));
  }
  try {
    read(document);
  } catch (const simdjson::simdjson_error& error) {
    throw Error(ErrorKind::unparsable, "the JSON is cut off or not as expected{}: {}", place_in(document, text),
                error.what());
  }
}

void check_end(JsonDocument& document) {
  if (!document.at_end()) throw simdjson::simdjson_error(simdjson::TRAILING_CONTENT);
}

std::string_view json_key(JsonField& field) { return checked_json_text(field.unescaped_key()); }

std::string_view checked_json_text(std::string_view text) {
  if (text.contains('\0')) throw Error(ErrorKind::unparsable, "{} is not text", excerpt(text));
  return text;
}

}  // namespace headwater
