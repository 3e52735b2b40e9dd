#include "tests/support/outcome.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

#include "kernels/probe.hpp"

namespace cbmon::testing {

std::string line_of(const Alert& alert) {
  const PairCounts counts = alert.counts.value_or(PairCounts{});
  return fmt::format("tick {} rule {} {},{} {} since {} value {} of {} records, counts {} {} {}", alert.tick,
                     alert.rule, alert.a, alert.b, alert.firing ? "fires" : "resolves", alert.since,
                     alert.value ? fmt::format("{:.9f}", *alert.value + 0.0)
                                 : fmt::format("undefined ({})", static_cast<int>(alert.reason)),
                     alert.records, counts.a, counts.b, counts.both);
}

Outcome run_engine(const RuleSet& rules, const Records& records, EngineOptions options) {
  Outcome outcome;
  if (!options.spelling)
    options.spelling = [&](std::uint32_t word) -> std::string_view { return rules.schema.keywords.at(word); };
  Engine engine(rules, options, [&](const Alert& alert) { outcome.alerts.push_back(line_of(alert)); });
  Records piece;
  for (std::size_t first = 0; first < records.size(); first += piece.size()) {
    piece.clear();
    piece.append(records, first, std::min(records.size(), first + 1 + first * 7 % 300));
    engine.push(piece);
  }
  engine.finish();
  outcome.stats = engine.stats();
  return outcome;
}

std::vector<Backend> available_backends() {
  std::vector<Backend> backends{Backend::cpu};
  for (const Backend backend : {Backend::emulated, Backend::cuda}) {
    try {
      (void)describe(backend);
      backends.push_back(backend);
    } catch (const std::runtime_error&) {
      if (backend == Backend::cuda && std::getenv("CBMON_REQUIRE_GPU") != nullptr)
        backends.push_back(backend);
    }
  }
  return backends;
}

}  // namespace cbmon::testing
