#include "host/sites/site_stream.hpp"

#include <algorithm>

#include "host/delivery/board.hpp"
#include "host/live/feeds.hpp"
#include "host/live/pace.hpp"
#include "host/live/signals.hpp"

namespace cbmon {
namespace {

class SiteStream final : Feeds::Listener {
 public:
  SiteStream(Site& site, const RuleSet& rules, const NodeJob& job)
      : site_(site),
        peer_(site.peer()),
        rules_(rules),
        job_(job),
        feeds_(job.run, job.live, site.inputs, site.summary, *this) {
    feeds_.use(rules);
  }

  void run() {
    save(false);
    while (!asked_to_stop() && !peer_.finished()) {
      const bool reading = !ended_ && has_room();
      const bool busy = reading && read();
      if (unsaved_ && (pace_.due() || (awaits_save_ && !busy))) save(false);
      const std::chrono::milliseconds pause = site_.exchange();
      if (busy || peer_.finished()) continue;
      if (reading) {
        feeds_.wait(pause, site_.descriptor());
      } else if (ended_ || !has_room()) {
        network_.wait({site_.descriptor()}, pause);
      }
    }
    // What a pipe holds would be lost. The time limit is for a writer that does not pause.
    const Time deadline = steady_now() + one_second;
    while (feeds_.read_a_pipe() && steady_now() < deadline) {
    }
    save(true);
  }

 private:
  [[nodiscard]] Time closed() const override { return peer_.closed(); }

  void take(Feed& feed, Time /*front_before*/, Time complete) override {
    const Records& records = feed.input.batch().records;
    unsaved_ = true;
    if (records.empty()) return;
    surplus_ += records.size();
    site_.add(records, feed.input.vocabulary());
    peer_.set_stalled(false);
    close(complete);
  }

  void close(Time time) {
    if (tick_at_or_before(time, rules_.every.length) <= peer_.closed()) return;
    peer_.close(time);
    note_promise();
  }

  void note_promise() {
    unsaved_ = true;
    awaits_save_ = site_.writes_ahead();
  }

  /// An input waits for a coordinator that is working its way through the records. For one that is held up it
  /// does not, up to a limit, since a pipe's writer may give up and a log may be rotated away.
  bool has_room() {
    constexpr std::uint64_t max_surplus = 1 << 24;
    const Time now = steady_now();
    if (peer_.wants_input()) {
      surplus_ = 0;
      moved_at_ = now;
      return true;
    }
    if (now - moved_at_ < one_second) return false;
    const Time decided = peer_.progress().decided;
    if (std::exchange(decided_, decided) == decided) return surplus_ < max_surplus;
    moved_at_ = now;
    return false;
  }

  /// Returns whether there may be more at once.
  bool read() {
    if (feeds_.read_next()) return true;
    if (feeds_.ended()) {
      finish();
    } else {
      mind_the_quiet();
    }
    return false;
  }

  void finish() {
    if (peer_.progress().records == 0) feeds_.require_a_record();
    ended_ = true;
    peer_.set_stalled(false);
    peer_.end();
    note_promise();
  }

  /// A closed tick is never decided again, so the clock closes only what cannot be a pause in a replay.
  void mind_the_quiet() {
    close(feeds_.complete());
    const Time quiet = feeds_.quiet_for();
    const Time latest = feeds_.last_time();
    if (job_.idle_after && quiet >= *job_.idle_after) {
      close(before(time_now(), job_.live.lateness.value_or(LiveOptions::usual_lateness)));
    } else if (latest != long_ago && quiet >= one_second && !feeds_.is_replay()) {
      close(std::min(feeds_.complete_by_clock(), tick_of(latest, rules_.every.length)));
    }
    const bool quiet_is_normal = job_.idle_after && !job_.live.stall_after;
    const Time stall_after = quiet_is_normal ? 0 : job_.live.stall_after_for(rules_);
    if (stall_after != 0 && quiet >= stall_after) peer_.set_stalled(true);
  }

  void save(bool last) {
    pace_.time([&] {
      feeds_.note_places();
      site_.save(last);
    });
    unsaved_ = awaits_save_ = false;
  }

  Site& site_;
  SitePeer& peer_;
  const RuleSet& rules_;
  const NodeJob& job_;
  Feeds feeds_;
  Waiter network_{{}};
  bool ended_ = false;

  std::uint64_t surplus_ = 0;  ///< records read since the peer last wanted any
  Time decided_ = long_ago;
  Time moved_at_ = steady_now();  ///< when the coordinators were last seen to make progress

  SavePace pace_;
  bool unsaved_ = false;
  bool awaits_save_ = false;  ///< whether the coordinators would hear something new after it
};

}  // namespace

void serve_stream(Site& site, const RuleSet& rules, const NodeJob& job) {
  SiteStream(site, rules, job).run();
}

}  // namespace cbmon
