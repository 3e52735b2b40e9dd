#include "host/benchmark/sweep.hpp"

#include <fmt/core.h>

#include <stdexcept>

#include "host/benchmark/function_workload.hpp"
#include "host/engine/backend_choice.hpp"
#include "host/output/wording.hpp"
#include "kernels/cpu/memory.hpp"
#include "kernels/cpu/parallel.hpp"
#include "kernels/probe.hpp"

namespace cbmon {
namespace {

/// Points of the default sweep with more cells than this would not end within its minute on two cores.
constexpr std::uint64_t default_cells = std::uint64_t{1} << 28;

Sweep begin(const SweepOptions& options) {
  Sweep sweep{options.protocol, thread_count(), options.seed, {}, {}, {}};
  const bool chosen = !options.backends.empty();
  for (const Backend backend : chosen ? options.backends : std::vector{Backend::cpu, Backend::cuda}) {
    try {
      require_usable(backend);
    } catch (const std::runtime_error& error) {
      if (chosen) throw;
      sweep.notes.emplace_back(error.what());
      continue;
    }
    options.progress(fmt::format("copy bandwidth of the {} back end", name_of(backend)));
    sweep.machines.push_back({backend, describe(backend).name, measure_copy_bandwidth(backend)});
  }
  return sweep;
}

/// Why a workload of this size cannot run on the back end; empty if it can.
std::string refusal_of(const WorkloadSize& size, Backend backend) {
  const auto lacking = [](std::size_t needed, std::size_t available, std::string_view what) {
    if (needed <= available / 10 * 9) return std::string();
    return fmt::format("needs {} of {}, and there is {}", format_bytes(static_cast<double>(needed)), what,
                       format_bytes(static_cast<double>(available)));
  };
  if (backend != Backend::cuda)
    return lacking(size.bank_bytes + size.host_bytes, host_memory_bytes(), "memory");
  const std::string on_device = lacking(size.bank_bytes, describe(backend).memory_bytes, "device memory");
  return on_device.empty() ? lacking(size.host_bytes, host_memory_bytes(), "memory") : on_device;
}

/// One size of one function, before anything is allocated for it.
struct SizedJob {
  std::string function;
  std::uint32_t nodes;
  std::uint64_t conditions;
  WorkloadSize size;
  std::function<Workload()> make;
};

void add_job(Sweep& sweep, const SizedJob& job, const SweepOptions& options) {
  WorkloadSize size = job.size;
  if (!tests_every_cell(options.protocol)) size.bank_bytes = 0;
  PointSettings settings{{}, options.protocol, options.repeats};
  std::vector<Point> refused;
  for (const Machine& machine : sweep.machines) {
    Point point{
        {}, job.nodes, job.conditions, machine.backend, refusal_of(size, machine.backend), machine.backend,
        {}, 0};
    if (point.refusal.empty()) {
      settings.backends.push_back(machine.backend);
    } else {
      refused.push_back(std::move(point));
    }
  }

  std::vector<Point> points;
  if (!settings.backends.empty()) {
    options.progress(fmt::format("{}: {} x {}", job.function, count_of(job.nodes, "node"),
                                 count_of(job.conditions, "condition")));
    points = measure(job.make(), settings);
  }
  points.insert(points.end(), refused.begin(), refused.end());
  for (Point& point : points) {
    point.function = job.function;
    sweep.points.push_back(std::move(point));
  }
}

template <class T>
std::vector<T> or_default(const std::vector<T>& given, std::initializer_list<T> fallback) {
  return given.empty() ? std::vector<T>(fallback) : given;
}

void add_function(Sweep& sweep, const std::string& function, const SweepOptions& options) {
  for (const std::uint32_t nodes : or_default(options.nodes, {10U, 256U, 4096U})) {
    const auto make = [&] { return function_workload(function, nodes, options.seed); };
    add_job(sweep, {function, nodes, 1, function_workload_size(function, nodes), make}, options);
  }
}

void add_pairs(Sweep& sweep, const SweepOptions& options) {
  const bool all_named = !options.nodes.empty() && !options.pairs.empty();
  bool left_out = false;
  for (const std::uint32_t nodes : or_default(options.nodes, {10U, 256U, 4096U, 65536U})) {
    for (const std::uint64_t pairs : or_default<std::uint64_t>(options.pairs, {1000, 65536, 1'000'000})) {
      const bool smallest = options.pairs.empty() ? pairs == 1000 : nodes == 10;
      if (all_named || smallest || nodes * pairs <= default_cells) {
        const auto make = [&] { return pair_workload(nodes, pairs, options.repeats, options.seed); };
        add_job(sweep, {std::string(pairs_function), nodes, pairs, pair_workload_size(nodes, pairs), make},
                options);
      } else {
        left_out = true;
      }
    }
  }
  if (left_out) {
    sweep.notes.push_back(
        fmt::format("points with more than {} nodes x pairs run only if both --nodes and --pairs are given",
                    format_count(default_cells)));
  }
}

}  // namespace

std::vector<std::string_view> benchmark_functions() {
  std::vector<std::string_view> names = function_workload_names();
  names.insert(names.begin(), pairs_function);
  return names;
}

Sweep sweep_generated(const SweepOptions& options) {
  Sweep sweep = begin(options);
  for (const std::string& function : options.functions) {
    if (function == pairs_function) {
      add_pairs(sweep, options);
    } else {
      add_function(sweep, function, options);
    }
  }
  return sweep;
}

Sweep sweep_input(const RuleSet& rules, const LoadedInput& input, const SweepOptions& options) {
  Sweep sweep = begin(options);
  PointSettings settings{{}, options.protocol, options.repeats};
  for (const Machine& machine : sweep.machines) settings.backends.push_back(machine.backend);
  for (const std::uint32_t nodes : or_default(options.nodes, {0U})) {
    options.progress(nodes == 0 ? "the input's own nodes" : count_of(nodes, "node"));
    for (Point& point : measure(rules, input, nodes, settings)) {
      point.function = "rules";
      sweep.points.push_back(std::move(point));
    }
  }
  return sweep;
}

}  // namespace cbmon
