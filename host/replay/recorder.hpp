#pragma once

#include <cstdint>
#include <vector>

#include "host/core/schema.hpp"
#include "host/replay/vocabulary.hpp"
#include "host/state/snapshot.hpp"
#include "host/text/word_table.hpp"

namespace cbmon {

/// Keeps a History under the names of one Schema.
class Recorder {
 public:
  /// Takes over the records of `earlier`, whatever its schema was, and only the names that they use. In a
  /// new column they have no number and pass no test.
  Recorder(const Schema& schema, const History& earlier);

  [[nodiscard]] const History& history() const { return history_; }

  // These give its own ids to records that were read under its schema.
  void rename_nodes(Records& records, Renaming& nodes);
  void rename_words(Records& records, Renaming& words);
  std::uint32_t word_id(std::string_view word);

  void add(Stretch stretch);
  /// Whether it has grown enough since the last `keep_only` to pay for another.
  [[nodiscard]] bool overgrown() const;
  /// `needed` has a flag for each record, in order.
  void keep_only(const std::vector<std::uint8_t>& needed);
  /// Whether a recorder that took over would be much smaller, since it forgets words and nodes that are gone.
  [[nodiscard]] bool bloated() const;

 private:
  [[nodiscard]] std::size_t name_count() const { return word_ids_.size() + node_ids_.size(); }
  void take_over(const History& earlier);
  std::vector<std::uint32_t>& known_ids(Renaming& renaming) const;

  std::uint64_t serial_;
  bool every_word_;
  History history_;
  WordTable node_ids_;
  WordTable word_ids_;
  std::uint64_t weight_ = 0;  ///< roughly its memory, in records
  std::uint64_t kept_weight_ = 0;
  std::size_t first_names_ = 0;
};

}  // namespace cbmon
