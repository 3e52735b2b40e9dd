#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "host/core/descriptor.hpp"

namespace cbmon {

/// Sleeps until an input may have more.
class Waiter {
 public:
  /// Watches the folders of the inputs that are files. Where it cannot, as on NFS, the time-out has to do.
  explicit Waiter(const std::vector<std::string>& paths);

  /// Returns whether something happened before the time-out. A pipe of -1 is passed over.
  bool wait(const std::vector<int>& pipes, std::chrono::milliseconds time_out);

 private:
  Descriptor changes_;
};

}  // namespace cbmon
