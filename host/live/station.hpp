#pragma once

#include <memory>
#include <optional>

#include "host/live/outlet.hpp"
#include "host/replay/succession.hpp"
#include "host/state/folder.hpp"

namespace cbmon {

/// A LiveEngine with all that it is connected to but its inputs: the state folder, standard output,
/// Alertmanager and the status server.
class Station {
 public:
  /// Locks the folder and opens the port. The options must outlive the station.
  Station(const RunOptions& run, const LiveOptions& live);

  /// Starts from the saved state, and forgets whatever has not been flushed. With `write_ahead`, output is
  /// saved with the state until it has been written.
  void start(std::shared_ptr<const RuleSet> rules, bool write_ahead);
  /// All or nothing.
  void change_rules(std::shared_ptr<const RuleSet> rules);

  /// As Succession::add.
  void add(const Records& records, Vocabulary& vocabulary);
  /// As LiveEngine::close.
  void close(Time time);
  void decide_early(Time time);

  /// Writes and sends the alerts so far.
  void flush() { outlet_.flush(); }
  /// Does nothing if there is no folder.
  void save();
  /// Updates the status server, if there is one.
  void publish();

  [[nodiscard]] bool saves() const { return folder_.has_value(); }
  [[nodiscard]] const RuleSet& rules() const { return *rules_; }
  [[nodiscard]] const LiveEngine& engine() const { return engines_->engine(); }
  [[nodiscard]] Announcer& announcer() const { return outlet_.announcer(); }
  [[nodiscard]] RunResult result() const;

  // For whoever reads the inputs to keep up.
  std::map<std::string, SavedInput> inputs;  ///< by the name of their node
  ReadSummary summary;
  bool last_reload_failed = false;

 private:
  void adopt(std::shared_ptr<const RuleSet> rules, bool counted_before);

  const RunOptions& run_;
  std::optional<StateFolder> folder_;
  Outlet outlet_;

  std::shared_ptr<const RuleSet> rules_;
  std::optional<Succession> engines_;
  double engine_seconds_ = 0;
  Time last_save_ = long_ago;
};

}  // namespace cbmon
