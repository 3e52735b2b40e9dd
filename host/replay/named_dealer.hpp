#pragma once

#include <string>

#include "host/core/records.hpp"
#include "host/replay/vocabulary.hpp"

namespace cbmon {

/// Deals records round-robin to nodes, which are named by a prefix and their number.
class NamedDealer {
 public:
  NamedDealer(std::uint32_t nodes, std::string prefix);
  NamedDealer(const NamedDealer&) = delete;
  NamedDealer& operator=(const NamedDealer&) = delete;

  /// `earlier` records came before these. Returns what their nodes now stand for, which with no nodes to deal
  /// to is `own`.
  Renaming& deal(Records& records, std::uint64_t earlier, Renaming& own);

 private:
  std::uint32_t nodes_;
  std::string name_;
  Renaming names_;
};

}  // namespace cbmon
