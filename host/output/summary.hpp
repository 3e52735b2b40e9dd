#pragma once

#include <string>

#include "host/rules/rules.hpp"
#include "host/run/result.hpp"

namespace cbmon {

// Lines for people, safe to print on a terminal.

/// What a run did and cost, after anything in it that deserves a look.
std::string summarize_run(const RuleSet& rules, const RunResult& result);
/// The parts of that which a `node` and a `coordinator` know.
std::string summarize_site(const RuleSet& rules, const RunResult& result);
std::string summarize_coordinator(const RuleSet& rules, const RunResult& result);
/// The reader's notes, and the records that it left out, with their places.
std::string summarize_input(const ReadSummary& input);
/// The notes that reading the rules left.
std::string summarize_notes(const RuleSet& rules);

}  // namespace cbmon
