#include "tests/support/apart_checks.hpp"

#include <algorithm>
#include <random>

#include "host/core/error.hpp"

namespace cbmon::testing {

BytesBothWays bytes_both_ways(const RuleSet& rules, const Records& records, Protocol protocol) {
  const std::uint32_t nodes = std::ranges::max(records.node) + 1;
  Records stream;
  for (std::uint32_t node = 0; node < nodes; ++node) {
    stream.append(records, 0, 1);
    stream.node.back() = node;
    stream.time.back() -= rules.every.length;
  }
  const auto measure = [&] {
    return BytesBothWays{run_monitor(rules, stream, {Backend::cpu, protocol}).stats.bytes,
                         run_apart(rules, stream, {Backend::cpu, protocol}, {nodes}).stats.bytes};
  };
  const BytesBothWays first_tick = measure();
  stream.append(records, 0, records.size());
  const BytesBothWays all = measure();
  return {all.counted - first_tick.counted, all.real - first_tick.real};
}

bool refuses_damage(const RuleSet& rules, const Records& records, Protocol protocol, std::uint32_t seed,
                    std::uint32_t one_in) {
  std::mt19937 random(seed);
  const auto damage = [&](Payload& message) {
    if (random() % one_in != 0) return;
    const std::size_t place = random() % message.size();
    if (random() % 4 == 0) {
      message.resize(place);
    } else {
      message[place] = static_cast<std::uint8_t>(random());
    }
  };
  try {
    run_apart(rules, records, {Backend::cpu, protocol}, {1 + seed % 4, 0, damage});
  } catch (const MalformedMessage&) {
    return true;
  } catch (const UsageError&) {  // the name of a node became that of another
    return true;
  } catch (const std::overflow_error&) {  // a count passed a limit
    return true;
  }
  return false;
}

}  // namespace cbmon::testing
