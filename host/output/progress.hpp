#pragma once

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <string>

namespace cbmon {

/// A bar with the rate and the time left. Where `total` is 0, only the amount and the rate.
std::string progress_line(std::uint64_t done, std::uint64_t total, double seconds);

/// Keeps that line at the foot of a terminal. It writes nothing to any other stream, nor for a short job.
class ProgressBar {
 public:
  explicit ProgressBar(std::FILE* stream);
  ~ProgressBar() { erase(); }
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  /// In bytes.
  void update(std::uint64_t done, std::uint64_t total);
  /// Makes way for other output, until a later update.
  void erase();

 private:
  using Clock = std::chrono::steady_clock;

  std::FILE* stream_;
  bool enabled_;
  bool shown_ = false;
  Clock::time_point start_ = Clock::now();
  Clock::time_point drawn_ = start_;
};

}  // namespace cbmon
