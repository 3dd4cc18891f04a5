#include "schema/cells.h"

#include <random>
#include <string>
#include <vector>

#include "support/checks.h"

namespace headwater {
namespace {

// Nearly equal texts of each length, with the lowest and the highest byte among their letters.
std::vector<std::string> near_twins() {
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed): a failure must repeat
  std::vector<std::string> texts(600);
  for (auto& text : texts) {
    text.assign(random() % 21, 'a');
    if (!text.empty()) text[random() % text.size()] = "\0ab\xFF"[random() % 4];
  }
  return texts;
}

TEST(Cells, RepeatingTextIsKeptExactlyAndOrderedByItsBytes) {
  const auto texts = near_twins();
  Cells cells(Type::text);
  for (const auto& text : texts) cells.add_repeating(text);
  for (std::size_t a = 0; a < texts.size(); ++a) {
    ASSERT_EQ(cells.text(a), texts[a]);
    for (std::size_t b = 0; b < texts.size(); ++b) {
      ASSERT_TRUE(cells.compare(a, cells, b) == (texts[a] <=> texts[b])) << a << " and " << b;
      ASSERT_EQ(equal_bytes(texts[a], texts[b]), texts[a] == texts[b]);
    }
  }
}

}  // namespace
}  // namespace headwater
