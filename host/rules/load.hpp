#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "host/rules/rules.hpp"

namespace cbmon {

// All of these give valid rules, or throw a UsageError with the place, the cause and the remedy.

/// Reads a rules file, and the keyword lists that it names.
RuleSet load_rules(const std::filesystem::path& path);

/// The same from text. Lists are looked for in `folder`, and messages call the text `name`.
RuleSet parse_rules(const std::string& yaml, const std::filesystem::path& folder = {},
                    const std::string& name = "rules");

/// Rules that were typed on a command line.
struct InlineRules {
  std::vector<std::string> expressions;                    ///< one rule each
  std::map<std::string, std::string> settings;             ///< top-level keys, such as "window"
  std::map<std::string, std::string> rule_keys;            ///< keys of every rule, such as "clear"
  std::map<std::string, std::vector<std::string>> fields;  ///< the keys under `fields`
};

/// Lists are looked for in the working directory, and messages name the key `a_b` as `--a-b`.
RuleSet make_rules(const InlineRules& typed);

}  // namespace cbmon
