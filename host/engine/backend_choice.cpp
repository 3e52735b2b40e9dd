#include "host/engine/backend_choice.hpp"

#include <fmt/core.h>

#include <stdexcept>

#include "host/pairs/self_check.hpp"
#include "kernels/probe.hpp"

namespace cbmon {
namespace {

/// A GPU costs some tenths of a second to start and tens of microseconds a tick. Below this many local
/// tests a tick, the CPU has finished by then.
constexpr std::uint64_t cells_worth_a_gpu = std::uint64_t{1} << 22;

bool gains_from_gpu(const RuleSet& rules, const EngineOptions& options) {
  // Where the nodes are not dealt their number is not known yet, so assume a few tiles of them.
  const std::uint64_t nodes = options.deal_nodes != 0 ? options.deal_nodes : 64;
  return tests_every_cell(options.protocol) && nodes * rules.conditions() >= cells_worth_a_gpu;
}

}  // namespace

void require_usable(Backend backend) {
  if (backend == Backend::cpu) return;
  try {
    const DeviceInfo device = describe(backend);
    if (!agrees_with_cpu(backend))
      throw std::runtime_error(device.name + " gave wrong answers in the start-up check");
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("no usable GPU: {}", error.what()));
  }
}

Backend choose_backend(const RuleSet& rules, const EngineOptions& options) {
  if (options.backend != Backend::automatic) {
    require_usable(options.backend);
    return options.backend;
  }
  if (!gains_from_gpu(rules, options)) return Backend::cpu;
  try {
    require_usable(Backend::cuda);
    return Backend::cuda;
  } catch (const std::runtime_error&) {
    return Backend::cpu;
  }
}

}  // namespace cbmon
