#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "host/delivery/board.hpp"
#include "host/live/live.hpp"
#include "host/output/alert_format.hpp"
#include "host/output/spool.hpp"
#include "host/state/snapshot.hpp"

namespace cbmon {

/// Tells the world of alerts, and remembers which it has been told are firing. Nothing leaves it until
/// `flush`. While an input is stalled it holds resolutions back, and drops those that turn out to be over.
class Announcer {
 public:
  /// With `keep_unsent`, the output that awaits `flush` is part of `announcements()`. `board` may be null.
  Announcer(Announcements saved, Style style, bool keep_unsent, Board* board);

  /// Resolves, at the tick `at`, the alerts of rules that are not among these. `rules` must last until the
  /// next call.
  void set_rules(const RuleSet& rules, std::vector<std::string> identities, std::int64_t at);
  void add(const Alert& alert);

  /// Fires or resolves the alert about an input, if it is not already so.
  void set_stalled(const std::string& input, bool stalled, double quiet_seconds = 0);
  [[nodiscard]] bool stalled(const std::string& input) const;
  [[nodiscard]] std::vector<std::string> stalled_inputs() const;
  /// The same for a site. This holds nothing back, since no tick is decided without the site.
  void set_silent(const std::string& site, bool silent, double quiet_seconds, std::string_view reason);
  /// While set, a resolution for want of a value is held back too.
  void doubt_undefined(bool doubt) { doubt_undefined_ = doubt; }
  /// Says that records have come again. What is held back with no end yet is released at this tick.
  /// With `and_later_ones`, so are the resolutions until then.
  void hold_until(Time tick, bool and_later_ones);
  /// Announces the resolutions that were held back until this tick.
  void release(Time tick);
  /// For ticks that will be counted in another unit.
  void forget_ticks() { state_.hold_until = long_ago; }

  [[nodiscard]] bool has_news() const { return !output_.empty(); }
  /// Returns whether the board changed. Throws as `write_all` does.
  bool flush();

  [[nodiscard]] const Announcements& announcements() const { return state_; }
  [[nodiscard]] std::uint64_t fired() const { return fired_; }
  [[nodiscard]] std::uint64_t resolved() const { return resolved_; }

 private:
  using Entry = std::map<std::string, FiringAlert>::iterator;

  /// `row` is what a table shows; if it is empty, one is made from the line.
  void fire(const std::string& key, const std::string& rule, std::string line, std::string_view row = {});
  Entry resolve(Entry entry, const std::string& line, std::string_view row = {});
  void toggle(const std::string& key, std::string line);
  void print(const std::string& line, std::string_view row);

  Announcements state_;
  Style style_;
  bool keep_unsent_;
  Board* board_;

  std::vector<std::string> identities_;  ///< of each rule
  std::vector<std::string> key_starts_;  ///< of each rule
  std::unique_ptr<AlertFormat> json_;
  std::unique_ptr<AlertFormat> table_;
  std::string heading_;  ///< until it is printed

  bool any_stalled_ = false;
  bool doubt_undefined_ = false;
  bool any_held_ = true;  ///< false only if none is
  Spool output_;
  std::map<std::string, Posting> news_;
  std::uint64_t fired_ = 0;
  std::uint64_t resolved_ = 0;
};

}  // namespace cbmon
