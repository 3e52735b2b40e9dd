#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/cluster/cases.hpp"
#include "tests/cluster/simulation.hpp"
#include "tests/support/pair_reference.hpp"

namespace cbmon::testing {

inline constexpr Weather rough{0.1, 0.1, 0.02, 0, 0, 20 * millisecond};

/// Three sites and their coordinator, which all save their state.
struct ThreeSites : Simulation {
  explicit ThreeSites(const Case& given, std::uint32_t seed = 0, Protocol protocol = Protocol::automatic)
      : Simulation(given.rules, seed),
        coordinator(add_coordinator(add_sites(given.records, 3), protocol)),
        expected(reference_alerts(given.rules, given.records)) {
    for (Process* process : processes) process->saves_every = 50 * millisecond;
    EXPECT_FALSE(expected.empty());
  }

  void run_to_tick(Time tick) {
    ASSERT_TRUE(run_until([&] { return coordinator.running() && coordinator.peer->last_tick() >= tick; }));
  }

  void expect_exact_end() {
    EXPECT_TRUE(run_to_end());
    EXPECT_EQ(coordinator.alerts, expected);
  }

  [[nodiscard]] std::vector<SiteStatus::Trouble> troubles() const {
    std::vector<SiteStatus::Trouble> all;
    for (const SiteStatus& site : coordinator.peer->sites(world.now)) all.push_back(site.trouble);
    return all;
  }

  CoordinatorProcess& coordinator;
  std::vector<std::string> expected;
};

/// Matches notices of which exactly one has both texts.
inline auto one_notice(const std::string& text, const std::string& other_text) {
  using ::testing::HasSubstr;
  return ::testing::Contains(::testing::AllOf(HasSubstr(text), HasSubstr(other_text))).Times(1);
}

}  // namespace cbmon::testing
