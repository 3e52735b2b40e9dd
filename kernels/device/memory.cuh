#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "kernels/device/runtime.cuh"

namespace cbmon::CBMON_DEVICE_NAMESPACE {

using Allocation = std::unique_ptr<void, void (*)(void*)>;

/// Zeroed device memory that keeps its contents when it grows. No work on it may be under way then.
class DeviceMemory {
 public:
  void grow(std::size_t bytes) {
    if (bytes <= bytes_) return;
    Allocation grown(allocate_device(bytes), free_device);
    Stream stream;
    stream.clear(grown.get(), bytes);
    if (bytes_ != 0) stream.copy(grown.get(), memory_.get(), bytes_);
    stream.wait();
    memory_ = std::move(grown);
    bytes_ = bytes;
  }

  [[nodiscard]] void* data() const { return memory_.get(); }

 private:
  Allocation memory_{nullptr, free_device};
  std::size_t bytes_ = 0;
};

/// Scratch memory that is handed out piece by piece and taken back all at once. Its blocks are kept,
/// so it stops allocating once it has seen the largest tick.
class Arena {
 public:
  Arena(void* (*allocate)(std::size_t), void (*release)(void*)) : allocate_(allocate), release_(release) {}

  [[nodiscard]] std::byte* take(std::size_t bytes) {
    bytes = (bytes + granule - 1) / granule * granule;
    for (; current_ < blocks_.size() && used_ + bytes > blocks_[current_].bytes; ++current_) used_ = 0;
    if (current_ == blocks_.size()) {
      const std::size_t size = std::max(bytes, blocks_.empty() ? first_block : 2 * blocks_.back().bytes);
      blocks_.push_back({Allocation(allocate_(size), release_), size});
    }
    return static_cast<std::byte*>(blocks_[current_].memory.get()) + std::exchange(used_, used_ + bytes);
  }

  void reset() { current_ = used_ = 0; }

 private:
  static constexpr std::size_t granule = 256;
  static constexpr std::size_t first_block = std::size_t{1} << 18;

  struct Block {
    Allocation memory;
    std::size_t bytes;
  };

  void* (*allocate_)(std::size_t);
  void (*release_)(void*);
  std::vector<Block> blocks_;
  std::size_t current_ = 0;
  std::size_t used_ = 0;
};

}  // namespace cbmon::CBMON_DEVICE_NAMESPACE
