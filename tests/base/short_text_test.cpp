#include "base/short_text.h"

#include <string>

#include "base/strings.h"
#include "support/checks.h"

namespace headwater {
namespace {

TEST(ShortText, DigitsOfEveryLengthHaveTheirValueAndAnyOtherByteHasNone) {
  const std::string all = "9081726354453627";
  for (std::size_t size = 1; size <= all.size(); ++size) {
    const std::string digits = all.substr(0, size);
    EXPECT_EQ(value_of_digits(digits), parse_number(digits));
    for (std::size_t at = 0; at < size; ++at) {
      for (int byte = 0; byte < 256; ++byte) {
        std::string changed = digits;
        changed[at] = static_cast<char>(byte);
        ASSERT_EQ(value_of_digits(changed) >= 0, is_digit(changed[at])) << excerpt(changed);
      }
    }
  }
  EXPECT_EQ(value_of_digits(""), -1);
  EXPECT_EQ(value_of_digits(all + "1"), -1);
}

}  // namespace
}  // namespace headwater
