#include "tests/support/mutation.hpp"

#include <random>
#include <stdexcept>

#include "cbmon/error.hpp"
#include "tests/support/apart.hpp"

namespace cbmon::testing {
namespace {

void damage(Payload& message, std::mt19937& random) {
  // Tags and sizes are mostly near the front.
  const std::size_t reach = random() % 2 == 0 ? std::min<std::size_t>(message.size(), 4) : message.size();
  const auto place = message.begin() + static_cast<std::ptrdiff_t>(random() % reach);
  switch (random() % 6) {
    case 0:
      *place ^= static_cast<std::uint8_t>(1U << random() % 8);
      break;
    case 1:
      *place = static_cast<std::uint8_t>(random());
      break;
    case 2:
      message.erase(place);
      break;
    case 3:
      message.erase(place, message.end());
      break;
    case 4:
      message.insert(place, 1 + random() % 10, 0xFF);
      break;
    default:
      const Payload again = message;
      message.insert(message.end(), again.begin(), again.end());
  }
}

}  // namespace

std::uint32_t count_refusals(const RuleSet& rules, const Records& records, const EngineOptions& options,
                             std::uint32_t sites, std::uint32_t seed, std::uint32_t trials) {
  std::size_t messages = 0;
  run_apart(rules, records, options, {sites, 0, [&](Payload& /*message*/) { ++messages; }});
  std::mt19937 random(seed);
  std::uint32_t refusals = 0;
  for (std::uint32_t trial = 0; trial < trials; ++trial) {
    const std::size_t chosen = random() % messages;
    std::size_t seen = 0;
    const auto intercept = [&](Payload& message) {
      if (seen++ == chosen) damage(message, random);
    };
    try {
      run_apart(rules, records, options, {sites, 0, intercept});
    } catch (const MalformedMessage&) {
      ++refusals;
    } catch (const UsageError&) {  // it told of another site's node, or of too many
      ++refusals;
    } catch (const std::overflow_error&) {  // or of more records than a window may hold
      ++refusals;
    }
  }
  return refusals;
}

}  // namespace cbmon::testing
