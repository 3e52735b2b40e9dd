#pragma once

#include <cstddef>
#include <span>
#include <type_traits>

namespace cbmon {

/// An array in a back end's memory that starts as zeros and keeps its contents when it grows. Only
/// steps that the executor runs may follow `data()`.
template <class T, class Memory>
class BufferIn {
  static_assert(std::is_trivially_copyable_v<T>, "buffers are moved and cleared as plain bytes");

 public:
  void grow(std::size_t size) { memory_.grow(size * sizeof(T)); }

  /// Fills the front with `values`, and returns it. Waits.
  template <class Executor>
  const T* assign(Executor& executor, std::span<const T> values) {
    grow(values.size());
    executor.store(values, data());
    executor.wait();
    return data();
  }

  [[nodiscard]] T* data() const { return static_cast<T*>(memory_.data()); }

 private:
  Memory memory_;
};

}  // namespace cbmon
