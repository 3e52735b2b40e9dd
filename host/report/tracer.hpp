#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "host/rules/rules.hpp"
#include "host/window/tick.hpp"

namespace cbmon {

/// A condition's values at some ticks; none where it is undefined.
using Curve = std::vector<std::optional<double>>;

/// Follows some conditions centrally, and notes their values when asked.
class Tracer {
 public:
  virtual ~Tracer() = default;

  virtual void advance(const Tick& tick) = 0;
  /// The earliest time at which a tick without records could change a value.
  [[nodiscard]] virtual Time next_event() const = 0;
  /// Adds each condition's present value to its curve.
  virtual void sample() = 0;
};

using Tracers = std::vector<std::unique_ptr<Tracer>>;

/// A condition, and the curve that gets its values.
struct Traced {
  std::size_t rule = 0;
  std::uint32_t a = 0;  ///< the word ids of a keyword pair
  std::uint32_t b = 0;
  Curve* curve = nullptr;
};

// The rules and the curves must outlive the tracers.
void add_pair_tracers(const RuleSet& rules, const std::vector<Traced>& pairs, Tracers& tracers);
void add_formula_tracers(const RuleSet& rules, const std::vector<Traced>& formulas, Tracers& tracers);

}  // namespace cbmon
