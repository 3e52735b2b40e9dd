#pragma once

#include "host/sites/site.hpp"

namespace cbmon {

/// Feeds a site from pipes and growing files until the run has finished, or a signal asks it to stop.
void serve_stream(Site& site, const RuleSet& rules, const NodeJob& job);

}  // namespace cbmon
