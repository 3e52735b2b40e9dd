#pragma once

#include <cstdint>
#include <string_view>

namespace cbmon {

/// Where the nodes' statistics live. `emulated` is the CUDA source compiled for the host, for tests.
enum class Backend : std::uint8_t { automatic, cpu, cuda, emulated };

constexpr std::string_view name_of(Backend backend) {
  switch (backend) {
    case Backend::cpu:
      return "cpu";
    case Backend::cuda:
      return "cuda";
    case Backend::emulated:
      return "emulated";
    default:
      return "auto";
  }
}

}  // namespace cbmon
