#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "host/benchmark/point.hpp"

namespace cbmon {

inline constexpr std::string_view pairs_function = "pairs";

/// The names of the generated workloads.
[[nodiscard]] std::vector<std::string_view> benchmark_functions();

struct SweepOptions {
  std::vector<std::string> functions{std::string(pairs_function)};
  /// With both empty, the default sweep. With a user's own data, no `nodes` means those of the input.
  std::vector<std::uint32_t> nodes;
  std::vector<std::uint64_t> pairs;
  std::vector<Backend> backends;  ///< empty for the CPU and, if it is usable, the GPU
  Protocol protocol = Protocol::cb;
  unsigned repeats = 3;
  std::uint64_t seed = 1;
  /// Told what is about to be measured.
  std::function<void(const std::string&)> progress = [](const std::string&) {};
};

struct Machine {
  Backend backend = Backend::cpu;
  std::string device;
  double copy_bytes_a_second = 0;  ///< read plus written
};

struct Sweep {
  Protocol protocol = Protocol::cb;
  unsigned threads = 0;
  std::uint64_t seed = 0;
  std::vector<Machine> machines;
  std::vector<Point> points;  ///< those of one size are together, the back ends in order
  std::vector<std::string> notes;
};

// Both run on the caller's oneTBB arena, and throw std::runtime_error if a back end that was asked for
// is not usable, or gives wrong answers.

[[nodiscard]] Sweep sweep_generated(const SweepOptions& options);

[[nodiscard]] Sweep sweep_input(const RuleSet& rules, const LoadedInput& input, const SweepOptions& options);

}  // namespace cbmon
