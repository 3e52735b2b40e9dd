#pragma once

#include <benchmark/benchmark.h>

#include <stdexcept>
#include <string>
#include <vector>

#include "kernels/cpu/parallel.hpp"
#include "kernels/probe.hpp"

namespace cbmon {

/// Registers NAME/cpu-1 (one thread), NAME/cpu-all and, where there is a GPU, NAME/cuda.
inline void register_on_backends(const std::string& name, void (*body)(benchmark::State&, Backend),
                                 const std::vector<std::int64_t>& arguments) {
  const auto add = [&](const char* suffix, Backend backend, int threads) {
    const auto run = [=](benchmark::State& state) { run_on_threads(threads, [&] { body(state, backend); }); };
    benchmark::RegisterBenchmark((name + suffix).c_str(), run)
        ->Args(arguments)
        ->UseRealTime()
        ->Unit(benchmark::kMicrosecond);
  };
  add("/cpu-1", Backend::cpu, 1);
  add("/cpu-all", Backend::cpu, 0);
  try {
    (void)describe(Backend::cuda);
  } catch (const std::runtime_error&) {
    return;
  }
  add("/cuda", Backend::cuda, 0);
}

}  // namespace cbmon
