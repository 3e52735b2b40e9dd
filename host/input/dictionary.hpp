#pragma once

#include <oneapi/tbb/concurrent_vector.h>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/text/word_table.hpp"

namespace cbmon {

/// The ids of a whole run, for its nodes or its words. Each thread numbers names in a table of its own;
/// batches pass through here in input order, so the final ids do not depend on the threads.
class Dictionary {
 public:
  /// The final id for each id of one thread's table, as far as they are known.
  using Translation = std::vector<std::uint32_t>;

  std::uint32_t add(std::string_view name) {
    const std::uint32_t id = ids_.add(name);
    if (id == names_.size()) names_.emplace_back(name);
    return id;
  }

  /// Replaces ids of `table` by final ones, giving new ones in order of appearance.
  void translate(std::span<std::uint32_t> ids, const WordTable& table, Translation& translation) {
    translation.resize(table.size(), WordTable::none);
    for (std::uint32_t& id : ids) {
      if (translation[id] == WordTable::none) translation[id] = add(table.word(id));
      id = translation[id];
    }
  }

  [[nodiscard]] std::size_t size() const { return ids_.size(); }
  /// Safe while another thread adds names.
  [[nodiscard]] std::string_view name(std::uint32_t id) const { return names_.at(id); }

 private:
  WordTable ids_;
  tbb::concurrent_vector<std::string> names_;
};

}  // namespace cbmon
