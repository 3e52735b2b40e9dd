#pragma once

#include <cstddef>

namespace cbmon {

/// The memory that this process can count on: the machine's, or its control group's if that is less.
[[nodiscard]] std::size_t host_memory_bytes();

/// Zeroed, page-aligned memory that grows without copying, on huge pages where the system has them.
class HostMemory {
 public:
  HostMemory() = default;
  ~HostMemory();
  HostMemory(const HostMemory&) = delete;
  HostMemory& operator=(const HostMemory&) = delete;

  /// Makes room for at least `bytes`, keeping the contents. Throws std::runtime_error if it cannot.
  void grow(std::size_t bytes);
  [[nodiscard]] void* data() const { return data_; }

 private:
  void* data_ = nullptr;
  std::size_t bytes_ = 0;
};

}  // namespace cbmon
