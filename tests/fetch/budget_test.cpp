#include "fetch/budget.h"

#include <random>

#include "support/checks.h"

namespace headwater {
namespace {

class MemoryStore final : public SwapStore {
 public:
  std::string load(const std::string& /*name*/) override { return value_; }
  bool swap(const std::string& /*name*/, const std::string& expected, const std::string& value) override {
    if (value_ != expected) return false;
    value_ = value;
    return true;
  }

 private:
  std::string value_;
};

// The times at which a client that always wants more gets a request.
std::vector<Instant> spend(Budget& budget, Instant now, std::size_t count, std::uint64_t seed,
                           Duration oversleep = 0s) {
  std::mt19937_64 random(seed);
  std::vector<Instant> granted;
  while (granted.size() < count) {
    if (const auto refusal = budget.try_spend(now)) {
      now = refusal->until + oversleep;
    } else {
      granted.push_back(now);
      now += Duration(random() % 2000);
    }
  }
  return granted;
}

TEST(Budget, NoWindowHoldsMoreThanItsCountAndLittleIsWasted) {
  for (const Rate& rate : {Rate{10, 1s}, Rate{166, 1s}, Rate{200, 1min}, Rate{7, 1h}, Rate{50, 24h}}) {
    MemoryStore store;
    Budget budget({store}, "account", {rate});
    const auto granted = spend(budget, at("2024-03-05T10:00Z"), (rate.count * 5) + 1, rate.count, 1ms);
    for (std::size_t i = rate.count; i < granted.size(); ++i)
      ASSERT_GT(granted[i] - granted[i - rate.count], rate.window);
    EXPECT_LT((granted.back() - granted.front()) * 95 / 100, rate.window * 5) << format_rate(rate);
  }
}

TEST(Budget, ADailyQuotaResetsAtTheProvidersMidnight) {
  MemoryStore store;
  Budget budget({store}, "account", {{2, 24h, "Asia/Seoul"}});
  EXPECT_EQ(spend(budget, at("2024-03-05T10:00Z"), 3, 1).back(), at("2024-03-05T15:00Z"));
}

TEST(Budget, ABackfillLeavesRoomForTheRestOfTheDaysPolls) {
  MemoryStore store;
  const std::vector<Rate> rates{{100, 24h, "Asia/Seoul"}};
  const Instant noon = at("2024-03-05T03:00Z"), midnight = at("2024-03-05T15:00Z");
  Budget backfill({store}, "account", leaving_room_for_polls(rates, noon));
  EXPECT_LT(spend(backfill, noon, 75, 1).back(), midnight);
  EXPECT_TRUE(backfill.try_spend(noon + 1s));
  Budget polls({store}, "account", rates);
  EXPECT_LT(spend(polls, noon + 1s, 25, 1).back(), midnight);
  EXPECT_EQ(spend(polls, noon + 2s, 1, 1).back(), midnight);
}

TEST(Budget, AClockThatStepsBackNeitherFreesNorBlocksIt) {
  MemoryStore store;
  Budget budget({store}, "account", {{1, 1h}});
  spend(budget, at("2024-03-05T10:00Z"), 1, 1);
  const Instant granted = spend(budget, at("2024-03-01T10:00Z"), 1, 1).back();
  EXPECT_GT(granted, at("2024-03-01T11:00Z"));
  EXPECT_LT(granted, at("2024-03-01T11:01Z"));
}

}  // namespace
}  // namespace headwater
