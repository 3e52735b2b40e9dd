#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "host/rules/rules.hpp"
#include "host/rules/schema_builder.hpp"

namespace cbmon {

/// Reads the lists that expressions name. Repeats are left out, and `notes` is told. Throws Mistake.
class KeywordLists {
 public:
  /// File names are relative to `folder`.
  KeywordLists(std::filesystem::path folder, SchemaBuilder& schema, std::vector<std::string>& notes)
      : folder_(std::move(folder)), schema_(schema), notes_(notes) {}

  /// A file with one keyword a line. Their ids are distinct.
  std::vector<Keyword> read_keywords(const std::string& name);
  /// A CSV file with two keywords a line, and perhaps a header.
  PairSet read_pairs(const std::string& name);

 private:
  std::filesystem::path folder_;
  SchemaBuilder& schema_;
  std::vector<std::string>& notes_;
};

}  // namespace cbmon
