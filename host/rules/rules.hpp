#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "host/core/records.hpp"
#include "host/core/schema.hpp"
#include "host/rules/expression.hpp"

namespace cbmon {

/// What users type, indexed by Comparison.
inline constexpr std::array<std::string_view, 4> comparison_symbols{">", ">=", "<", "<="};

/// The length of a window or of a tick.
struct Extent {
  enum class Unit : std::uint8_t { time, records };

  Unit unit = Unit::time;
  std::int64_t length = 0;  ///< nanoseconds or records; positive

  [[nodiscard]] bool in_records() const { return unit == Unit::records; }
  friend bool operator==(const Extent&, const Extent&) = default;
};

/// A number as the user typed it, exactly `digits` x 10^`exponent`, and the nearest double.
struct Level {
  double value = 0;
  std::int64_t digits = 0;
  int exponent = 0;
};

struct Keyword {
  std::uint32_t id = 0;  ///< index into Schema::keywords
  std::string spelling;  ///< as the user wrote it
};

/// The keyword pairs whose correlations a rule watches, one condition each.
struct PairSet {
  enum class Kind : std::uint8_t {
    listed,      ///< `pairs`, in that order
    all_listed,  ///< (i, j) for every i < j of `keywords`, ordered by i, then j
    all_words,   ///< every two words of the stream
  };

  Kind kind = Kind::listed;
  std::vector<Keyword> keywords;  ///< under `all_listed` the ids are distinct
  /// Indexes into `keywords`. The two ids differ, and no pair occurs twice in either order.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> pairs;

  /// The number of conditions; 0 under `all_words`, where it has no bound.
  [[nodiscard]] std::uint64_t size() const {
    const std::uint64_t count = keywords.size();
    return kind == Kind::all_listed ? count * (count - 1) / 2 : pairs.size();
  }

  /// Calls `visit(i, j)` for each of those conditions in order, with indexes into `keywords`.
  template <class Visit>
  void for_each_pair(Visit visit) const {
    for (const auto& [i, j] : pairs) visit(i, j);
    if (kind != Kind::all_listed) return;
    for (std::uint32_t i = 0; i < keywords.size(); ++i) {
      for (std::uint32_t j = i + 1; j < keywords.size(); ++j) visit(i, j);
    }
  }
};

/// Holds back a pair that was already correlated in the period that ends where the window begins.
struct UnlessBefore {
  Time window = 0;
  Level above;
};

struct Rule {
  std::string name;
  std::string text;  ///< the whole `expr`, as typed
  std::variant<PairSet, Expression> subject;
  Comparison comparison = Comparison::greater;
  Level threshold;
  bool compares_difference = false;  ///< `f > g` was typed, and is held as `f - g > 0`
  std::optional<Level> clear;
  std::uint64_t min_count = 1;
  Extent window;
  std::optional<std::uint32_t> where;  ///< index into Schema::tests
  Time pending_for = 0;                ///< the key `for`
  Time keep_firing_for = 0;

  // Only for keyword pairs. They hold back the start of an alert.
  std::uint64_t min_together = 0;
  std::uint32_t min_nodes = 0;
  std::optional<UnlessBefore> unless_before;

  std::vector<std::pair<std::string, std::string>> labels;
  std::vector<std::pair<std::string, std::string>> annotations;

  /// The number of conditions; 0 where it has no bound.
  [[nodiscard]] std::uint64_t conditions() const {
    const auto* pairs = std::get_if<PairSet>(&subject);
    return pairs != nullptr ? pairs->size() : 1;
  }
};

/// Valid rules, ready to run.
struct RuleSet {
  Extent every;
  std::optional<Time> max_age;  ///< applies to the windows in records
  Schema schema;
  std::vector<Rule> rules;
  std::vector<std::string> files;  ///< that were read: the lists, and the rules file
  std::vector<std::string> notes;  ///< for the user: lines of keyword lists that were left out, and the like

  /// The number of conditions of the rules where it has a bound.
  [[nodiscard]] std::uint64_t conditions() const {
    std::uint64_t count = 0;
    for (const Rule& rule : rules) count += rule.conditions();
    return count;
  }
};

}  // namespace cbmon
