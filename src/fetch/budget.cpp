#include "fetch/budget.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace headwater {
namespace {

using Ledger = Spending::Ledger;

// Requests do not arrive as evenly as they leave, so each window is taken as a little longer.
Duration padded(const Rate& rate) { return rate.window + std::min<Duration>(rate.window * 3 / 100, 1s); }

Duration spacing(const Rate& rate) { return rate.window <= 1s ? padded(rate) / rate.count : 0s; }

std::string ledger_name(const Rate& rate) { return format_duration(rate.window) + rate.resets_in; }

Instant expiry(const Rate& rate, Instant now) {
  if (!rate.resets_in.empty()) return Zone(rate.resets_in).next_midnight(now);
  const auto step = std::max(rate.window.count() / 200, 1L);
  return from_micros(((to_micros(now + padded(rate)) / step) + 1) * step);
}

std::int64_t spent(const Ledger& ledger) {
  return std::ranges::fold_left(ledger | std::views::values, 0L, std::plus());
}

Instant free_at(const Rate& rate, const Ledger& ledger, Instant last_spent) {
  Instant free = last_spent + spacing(rate);
  auto excess = spent(ledger) - rate.count;
  for (auto entry = ledger.begin(); excess >= 0; excess -= (entry++)->second)
    free = std::max(free, from_micros(entry->first));
  return free;
}

// A sleeper wakes a little after its turn. If the next were counted from then, a fast rate would lose that each time.
Instant turn_taken(const std::vector<Rate>& rates, Instant last_spent, Instant now) {
  Duration gap = 0s;
  for (const auto& rate : rates) gap = std::max(gap, spacing(rate));
  return now - (last_spent + gap) < gap / 4 ? last_spent + gap : now;
}

std::optional<Budget::Refusal> refusal_in(const SpendingView& view, const std::vector<Rate>& rates, Instant now) {
  std::optional<Budget::Refusal> refusal;
  const auto refuse_until = [&](Instant until, std::string_view reason, const Rate* spent_rate = nullptr) {
    if (until <= (refusal ? refusal->until : now)) return;
    refusal = {until, std::string(reason) + (spent_rate == nullptr ? "" : format_rate(*spent_rate) + " is spent")};
  };
  Spending all = view.total();
  refuse_until(from_micros(all.held_until), "the provider asked us to wait");
  for (const auto& rate : rates) {
    refuse_until(free_at(rate, all.ledgers[ledger_name(rate)], from_micros(all.last_spent_at)), "the budget of ",
                 &rate);
    if (const auto lost = view.unknown_until())
      refuse_until(expiry(rate, *lost), "Redis has lost another store's record, so we take it that ", &rate);
  }
  return refusal;
}

}  // namespace

std::vector<Rate> leaving_room_for_polls(std::vector<Rate> rates, Instant now) {
  for (auto& rate : rates) {
    if (rate.resets_in.empty()) continue;
    const auto minutes_left = std::min(expiry(rate, now) - now, rate.window) / 1min;
    rate.count -= rate.count * minutes_left / (2 * rate.window / 1min);
  }
  return rates;
}

// `change` returns whether there is anything to write.
template <class Change>
void Budget::update(Instant now, Change change) {
  for (;;) {
    SpendingView view(stores_, account_, now);
    if (!(change(view) || view.is_stale()) || view.try_write()) return;
  }
}

std::optional<Budget::Refusal> Budget::refusal(Instant now) const {
  return refusal_in(SpendingView(stores_, account_, now), rates_, now);
}

std::optional<Budget::Refusal> Budget::try_spend(Instant now) {
  std::optional<Refusal> refused;
  update(now, [&](SpendingView& view) {
    if (!rates_.empty()) view.require_pool();
    refused = refusal_in(view, rates_, now);
    if (refused) return false;
    const Instant turn = turn_taken(rates_, from_micros(view.total().last_spent_at), now);
    Spending& own = view.own();
    std::set<std::string> counted;
    for (const auto& rate : rates_) {
      if (counted.insert(ledger_name(rate)).second) ++own.ledgers[ledger_name(rate)][to_micros(expiry(rate, now))];
    }
    own.last_spent_at = to_micros(turn);
    return !rates_.empty();
  });
  return refused;
}

void Budget::redate(Instant granted, Instant now) {
  update(now, [&](SpendingView& view) {
    Spending& state = view.own();
    std::set<std::string> moved;
    for (const auto& rate : rates_) {
      if (!moved.insert(ledger_name(rate)).second) continue;
      Ledger& ledger = state.ledgers[ledger_name(rate)];
      if (const auto old = ledger.find(to_micros(expiry(rate, granted))); old != ledger.end()) --old->second;
      ++ledger[to_micros(expiry(rate, now))];
    }
    state.last_spent_at = std::max(state.last_spent_at, to_micros(now));
    return !rates_.empty();
  });
}

void Budget::hold_until(Instant until) {
  update(wall_clock(), [&](SpendingView& view) {
    Spending& state = view.own();
    const bool lifts = to_micros(until) < state.written_at;
    state.held_until = lifts ? 0 : std::max(state.held_until, to_micros(until));
    return true;
  });
}

std::vector<Budget::Use> Budget::use(Instant now) {
  Spending state = SpendingView(stores_, account_, now).total();
  std::vector<Use> uses;
  for (const auto& rate : rates_) uses.emplace_back(rate, spent(state.ledgers[ledger_name(rate)]));
  return uses;
}

Duration Budget::time_for(std::int64_t requests, Instant now) {
  Duration longest = 0s;
  for (const auto& [rate, used] : requests > 0 ? use(now) : std::vector<Use>()) {
    const auto windows = (requests + used - 1) / rate.count;
    const Duration first = rate.resets_in.empty() ? rate.window : expiry(rate, now) - now;
    longest =
        std::max({longest, spacing(rate) * (requests - 1), windows == 0 ? 0s : first + (rate.window * (windows - 1))});
  }
  return longest;
}

}  // namespace headwater
