#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "host/rules/rules.hpp"

namespace cbmon {

/// Splits the rules `chosen` into sets that one stream of forwarded records can serve: those with the same
/// `where`, and either any windows in time or the same window in records.
[[nodiscard]] inline std::vector<std::vector<std::size_t>> share_streams(
    const RuleSet& rules, std::span<const std::size_t> chosen) {
  std::map<std::pair<std::optional<std::uint32_t>, std::int64_t>, std::vector<std::size_t>> members;
  for (const std::size_t index : chosen) {
    const Rule& rule = rules.rules[index];
    members[{rule.where, rule.window.in_records() ? rule.window.length : 0}].push_back(index);
  }
  std::vector<std::vector<std::size_t>> streams;
  streams.reserve(members.size());
  for (auto& entry : members) streams.push_back(std::move(entry.second));
  return streams;
}

}  // namespace cbmon
