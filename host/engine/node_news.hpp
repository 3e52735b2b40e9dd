#pragma once

// How the coordinator learns of a site's nodes. A site tells their number when it grows. It tells their
// names only where a node that is split over two sites would give other alerts than a whole one.

#include <map>
#include <string>
#include <vector>

#include "host/core/spelling.hpp"
#include "host/rules/rules.hpp"
#include "host/window/tick.hpp"
#include "host/wire/sections.hpp"

namespace cbmon {

class NodeNewsWriter {
 public:
  /// `node_name` may be null.
  NodeNewsWriter(const RuleSet& rules, SiteMap& sites, Spelling node_name);

  /// Adds the tick's new nodes to the map, and tells of them.
  void write(const Tick& tick, Outbox& out);

 private:
  SiteMap& sites_;
  Spelling node_name_;  ///< null if no names are told
  std::vector<bool> named_;
};

class NodeNewsReader {
 public:
  /// `site_names` are for errors.
  NodeNewsReader(const RuleSet& rules, SiteMap& sites, std::vector<std::string> site_names);

  /// Throws UsageError for a name that another site has told.
  void read(MessageSection& section);

 private:
  void claim(std::string_view name, std::uint32_t site);

  const Rule* needs_names_;  ///< the first rule that does, or null
  SiteMap& sites_;
  std::vector<std::string> site_names_;
  std::map<std::string, std::uint32_t> site_of_;  ///< by a node's name
};

}  // namespace cbmon
