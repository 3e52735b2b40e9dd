#pragma once

#include <chrono>

#include "host/core/records.hpp"

namespace cbmon {

inline constexpr Time one_second = 1'000'000'000;
inline constexpr Time one_minute = 60 * one_second;
inline constexpr Time one_hour = 60 * one_minute;
inline constexpr Time one_day = 24 * one_hour;

constexpr double in_seconds(Time duration) { return static_cast<double>(duration) / one_second; }

/// By a clock that is never set back.
inline Time steady_now() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// By the machine's clock.
inline Time time_now() {
  return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

}  // namespace cbmon
