#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>

#include "host/core/schema.hpp"

namespace cbmon {

/// Adds to a Schema what the rules mention, each thing once, and gives its index there.
class SchemaBuilder {
 public:
  explicit SchemaBuilder(Schema& schema) : schema_(schema) {}

  /// Spellings that match the same text share an id. Throws Mistake if no text could match.
  std::uint32_t keyword(std::string_view spelling);
  std::uint32_t number(const std::string& field);
  std::uint32_t test(const RecordTest& test);
  void need_every_word() { schema_.every_word = true; }

 private:
  using Ids = std::unordered_map<std::string, std::uint32_t>;

  Schema& schema_;
  Ids keyword_ids_;
  Ids number_ids_;
};

}  // namespace cbmon
