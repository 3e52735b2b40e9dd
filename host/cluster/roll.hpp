#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "host/cluster/downlink.hpp"

namespace cbmon::cluster {

/// A coordinator's sites. Those that are not retired have a link, and are numbered in the order of their
/// names.
class Roll {
 public:
  /// Those of the options join those that were saved. Throws UsageError if there are none.
  Roll(CoordinatorCore& core, std::map<std::string, SavedSite> saved);

  // As in CoordinatorPeer. They change the numbers.
  void add(const std::string& name);
  void retire(const std::string& name);

  /// Refuses a message whose sender has no link.
  void turn_away(std::string_view name, const Part& part);
  /// Notes that a process has taken a site's seat.
  void note_process(std::size_t site);
  /// Notes that a site is part of an epoch that goes on from the tick `from`, and whether it has lost
  /// records.
  void note_joined(std::size_t site, const Joined& joined, Time from);

  [[nodiscard]] std::optional<std::size_t> number_of(std::string_view name) const;
  [[nodiscard]] const std::vector<Downlink*>& links() const { return numbered_; }
  [[nodiscard]] const std::map<std::string, SavedSite>& saved() const { return saved_; }

 private:
  void renumber();

  CoordinatorCore& core_;
  std::map<std::string, SavedSite> saved_;
  std::map<std::string, Downlink> links_;
  std::vector<Downlink*> numbered_;
  std::map<std::string_view, std::size_t> numbers_;
  std::set<std::string> strangers_;  ///< that the operator has been told of
};

}  // namespace cbmon::cluster
