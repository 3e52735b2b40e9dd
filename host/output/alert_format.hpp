#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "cbmon/alert.hpp"
#include "host/rules/rules.hpp"

namespace cbmon {

/// Turns alerts into lines of text. The rules must outlive it.
class AlertFormat {
 public:
  virtual ~AlertFormat() = default;

  /// What goes above the first alert.
  [[nodiscard]] virtual std::string heading() const = 0;
  /// Ends in a line break, unless the format holds it back. Valid until the next call.
  virtual std::string_view line(const Alert& alert) = 0;
  /// What it has held back. Call it only between ticks.
  virtual std::string_view rest() { return {}; }
};

/// One JSON object a line.
std::unique_ptr<AlertFormat> json_format(const RuleSet& rules);
/// Aligned columns for people to read.
std::unique_ptr<AlertFormat> table_format(const RuleSet& rules, bool colour);
/// For one rule on keyword pairs, with ticks in time: a line for each group of pairs that fire at one tick
/// and are linked by their words.
std::unique_ptr<AlertFormat> group_format(const RuleSet& rules);

}  // namespace cbmon
