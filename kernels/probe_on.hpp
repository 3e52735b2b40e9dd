#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>

#include "kernels/lanes.hpp"
#include "kernels/portable.hpp"
#include "kernels/probe.hpp"

namespace cbmon {

template <class Block>
struct CopyStep {
  const Block* from;
  Block* to;

  CBMON_SHARED void operator()(std::size_t /*row*/, std::size_t block) const { to[block] = from[block]; }
};

/// Bytes read plus bytes written a second, at best, in copies between arrays far larger than any cache.
template <class Executor>
double copy_bandwidth_on() {
  using Block = Lanes<Executor::on_device ? 4 : 16>;
  const std::size_t bytes =
      std::min(std::size_t{1} << (Executor::on_device ? 30 : 28), Executor::memory_bytes() / 8);
  const std::size_t blocks = bytes / sizeof(Block);

  typename Executor::template Buffer<Block> first;
  typename Executor::template Buffer<Block> second;
  first.grow(blocks);
  second.grow(blocks);
  Executor executor;
  double best = 0;
  for (int run = 0; run < 8; ++run) {
    const bool back = run % 2 == 1;
    const auto start = std::chrono::steady_clock::now();
    executor.for_each(1, blocks, 4,
                      CopyStep<Block>{(back ? second : first).data(), (back ? first : second).data()});
    executor.wait();
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    // Until both arrays have been written, reads may come from one shared page of zeros.
    if (run >= 2) best = std::max(best, 2.0 * static_cast<double>(bytes) / taken.count());
  }
  return best;
}

}  // namespace cbmon
