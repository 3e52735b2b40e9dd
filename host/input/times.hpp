#pragma once

#include <cctz/time_zone.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "host/core/records.hpp"
#include "host/core/schema.hpp"
#include "host/input/time_formats.hpp"

namespace cbmon {

struct ParsedTime {
  enum class Status : std::uint8_t { ok, unreadable, ambiguous, out_of_range };

  Time time = 0;
  Status status = Status::unreadable;
  /// A local time in the hour that occurs twice when clocks go back. It is taken as the first.
  bool occurs_twice = false;
};

/// Reads times, the same whatever the machine's zone and locale. One for each thread.
class TimeParser {
 public:
  /// Throws UsageError for a bad `time_format` or `time_zone`.
  explicit TimeParser(const Schema& schema);

  /// `text` is trimmed.
  [[nodiscard]] ParsedTime parse(std::string_view text, DayOrder order);

  /// Why `text` gave `status`, and the remedy.
  [[nodiscard]] std::string explain(std::string_view text, ParsedTime::Status status) const;

 private:
  [[nodiscard]] ParsedTime parse_iso(std::string_view text) const;
  [[nodiscard]] ParsedTime parse_other(std::string_view text, DayOrder order) const;

  std::string user_format_;
  std::string format_;  ///< for cctz; empty to recognise the usual forms
  bool has_zone_ = false;
  cctz::time_zone zone_ = cctz::utc_time_zone();

  // cctz is slow, and neighbouring records often have the same time.
  std::string last_text_;
  DayOrder last_order_ = DayOrder::unknown;
  ParsedTime last_time_;
};

}  // namespace cbmon
