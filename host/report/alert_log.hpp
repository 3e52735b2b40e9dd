#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "cbmon/alert.hpp"
#include "host/rules/rules.hpp"

namespace cbmon {

/// A rule and, if it is about keyword pairs, one of them, spelled as in its alerts.
struct ConditionName {
  std::size_t rule = 0;
  std::string a;
  std::string b;

  friend bool operator<(const ConditionName& x, const ConditionName& y) {
    return std::tie(x.rule, x.a, x.b) < std::tie(y.rule, y.a, y.b);
  }
};

/// An alert, from firing to resolving.
struct LoggedAlert {
  ConditionName condition;
  std::int64_t start = 0;
  double value = 0;
  std::uint64_t records = 0;  ///< behind that value: for a pair, those with both keywords
  std::optional<std::int64_t> end;
  std::optional<double> end_value;
};

/// Remembers a run's strongest alerts, in bounded memory. An alert is the stronger the further it starts past
/// its threshold, and the more records are behind it. Rules take turns, as their values do not compare.
class AlertLog {
 public:
  /// `rules` must outlive the log.
  AlertLog(const RuleSet& rules, std::size_t most) : rules_(&rules), most_(most) {}

  void add(const Alert& alert);

  /// At most `most`, the strongest first. Nothing may be added afterwards.
  [[nodiscard]] const std::vector<LoggedAlert>& finish();

 private:
  [[nodiscard]] double strength(const LoggedAlert& alert) const;
  void keep_strongest();

  const RuleSet* rules_;
  std::size_t most_;
  std::vector<LoggedAlert> alerts_;
  std::map<ConditionName, std::size_t> firing_;  ///< places in `alerts_`
};

}  // namespace cbmon
