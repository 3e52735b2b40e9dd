#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "host/rules/rules.hpp"
#include "host/rules/schema_builder.hpp"

namespace cbmon {

/// Reads the lists that expressions name. Repeats are left out, with a note. Throws Mistake.
class KeywordLists {
 public:
  /// File names are relative to `folder`. The files and notes go to `rules`.
  KeywordLists(std::filesystem::path folder, SchemaBuilder& schema, RuleSet& rules)
      : folder_(std::move(folder)), schema_(schema), rules_(rules) {}

  /// A file with one keyword a line. Their ids are distinct.
  std::vector<Keyword> read_keywords(const std::string& name);
  /// A CSV file with two keywords a line, and perhaps a header.
  PairSet read_pairs(const std::string& name);

 private:
  std::filesystem::path folder_;
  SchemaBuilder& schema_;
  RuleSet& rules_;
};

}  // namespace cbmon
