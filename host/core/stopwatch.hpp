#pragma once

#include <chrono>

namespace cbmon {

template <class Job>
double seconds_of(Job job) {
  const auto start = std::chrono::steady_clock::now();
  job();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace cbmon
