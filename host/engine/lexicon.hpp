#pragma once

#include <string_view>

#include "host/core/schema.hpp"
#include "host/engine/coordinator_half.hpp"
#include "host/text/word_table.hpp"

namespace cbmon {

/// A coordinator's own ids of words: the schema's keywords, and then those that the sites spell out.
class Lexicon {
 public:
  explicit Lexicon(const Schema& schema);

  std::uint32_t id_of(std::string_view word) { return words_.add(word); }
  /// Valid until the next new word.
  [[nodiscard]] std::string_view spelling(std::uint32_t id) const { return words_.word(id); }

  [[nodiscard]] SavedAlerts save(const ConditionStates& states) const;
  [[nodiscard]] ConditionStates restore(const SavedAlerts& saved);

 private:
  std::uint32_t keywords_;
  WordTable words_;
};

}  // namespace cbmon
