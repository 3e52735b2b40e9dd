#pragma once

#include <string_view>

#include "cbmon/options.hpp"

namespace cbmon {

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
