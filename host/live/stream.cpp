#include "host/live/stream.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/live/feeds.hpp"
#include "host/live/pace.hpp"
#include "host/live/signals.hpp"
#include "host/output/wording.hpp"

namespace cbmon {
namespace {

using namespace std::chrono_literals;

class Stream final : Feeds::Listener {
 public:
  Stream(Station& station, const RunOptions& run, const LiveOptions& live, bool write_ahead)
      : station_(station),
        live_(live),
        write_ahead_(write_ahead),
        feeds_(run, live, station.inputs, station.summary, *this) {
    for (const std::string& input : station_.announcer().stalled_inputs()) {
      if (std::ranges::count(feeds_.all(), input, &Feed::name) == 0)
        station_.announcer().set_stalled(input, false);
    }
    feeds_.use(station.rules());
  }

  void run() {
    save();
    while (!asked_to_stop() && !feeds_.ended()) {
      if (take_reload_request()) reload();
      const bool busy = feeds_.read_next();
      if (!busy) mind_the_quiet();
      put_out(busy);
      if (!busy) feeds_.wait(100ms);
    }
    if (asked_to_stop()) {
      drain_pipes();
    } else {
      finish();
    }
    save();
    if (write_ahead_) station_.save();  // so that the next run repeats nothing
  }

 private:
  [[nodiscard]] bool counted() const { return station_.rules().every.in_records(); }
  [[nodiscard]] Time every() const { return station_.rules().every.length; }

  void reload() {
    try {
      const auto rules = std::make_shared<const RuleSet>(live_.load_rules());
      feeds_.check(*rules);
      station_.change_rules(rules);
      feeds_.use(*rules);
    } catch (const std::exception& error) {
      station_.last_reload_failed = true;
      fmt::print(stderr, "warning: the rules stay as they were: {}\n", printable_lines(error.what()));
      return;
    }
    station_.last_reload_failed = false;
    save();
    fmt::print(stderr, "note: reloaded {}\n", count_of(station_.rules().rules.size(), "rule"));
  }

  [[nodiscard]] Time closed() const override { return station_.engine().closed(); }

  void take(Feed& feed, Time front_before, Time complete) override {
    const Records& records = feed.input.batch().records;
    unsaved_ = true;
    if (records.empty()) return;
    if (counted() || feed.saved.front.streak == 0) note_return(feed, front_before);
    station_.add(records, feed.input.vocabulary());
    station_.close(counted() ? static_cast<Time>(station_.engine().records()) : complete);
  }

  /// Ends a stall. If it has left a gap in the records, the windows get as long again to fill.
  void note_return(const Feed& feed, Time front_before) {
    Announcer& announcer = station_.announcer();
    Time until = station_.engine().last_tick();
    bool has_gap = false;
    if (announcer.stalled(feed.name)) {
      announcer.set_stalled(feed.name, false, in_seconds(steady_now() - feed.heard_at));
      const Time back = std::min(feed.input.batch().records.time.front(), feed.saved.front.latest);
      has_gap = !counted() && front_before != long_ago &&
                before(back, front_before) >= std::max(stall_after(), every());
      if (has_gap)
        until = tick_of(after(back, std::min(before(back, front_before), longest_window())), every());
    }
    announcer.hold_until(until, has_gap);
  }

  [[nodiscard]] Time longest_window() const {
    Time longest = station_.rules().max_age.value_or(0);
    for (const Rule& rule : station_.rules().rules) {
      if (!rule.window.in_records()) longest = std::max(longest, rule.window.length);
    }
    return longest;
  }

  [[nodiscard]] Time stall_after() const { return live_.stall_after_for(station_.rules()); }

  /// No input has anything to read.
  void mind_the_quiet() {
    for (const Feed& feed : feeds_.all()) {
      if (!feed.ended && stall_after() != 0 && feed.quiet_for() >= stall_after())
        station_.announcer().set_stalled(feed.name, true, in_seconds(feed.quiet_for()));
    }
    if (counted()) return;
    station_.close(feeds_.complete());

    // Time is taken to go on from the last record, but only through the ticks that have records. A pause in
    // a replay of old records says less, so it has to be longer.
    const Time latest = feeds_.last_time();
    if (latest == long_ago || feeds_.quiet_for() < (feeds_.is_replay() ? 10 * one_second : one_second))
      return;
    station_.announcer().doubt_undefined(true);
    station_.decide_early(std::min(latest, before(feeds_.complete_by_clock(), 1)));
    station_.announcer().doubt_undefined(false);
  }

  /// What a pipe holds would be lost. The time limit is for a writer that does not pause.
  void drain_pipes() {
    const Time deadline = steady_now() + one_second;
    while (feeds_.read_a_pipe() && steady_now() < deadline) put_out(true);
  }

  /// All inputs have ended.
  void finish() {
    if (station_.engine().records() == 0) feeds_.require_a_record();
    Time latest = counted() ? static_cast<Time>(station_.engine().records()) - 1 : feeds_.last_time();
    if (!station_.saves() && !counted()) {  // no later run can use the records that are far ahead
      for (const Feed& feed : feeds_.all()) {
        for (const Time time : feed.saved.front.ahead) latest = std::max(latest, time);
      }
    }
    if (station_.engine().records() != 0 && latest != long_ago) station_.decide_early(latest);
    if (station_.announcer().stalled_inputs().empty()) station_.announcer().release(never);
  }

  /// A pipe's records cannot be read again, so their alerts are saved before they are written: at once if
  /// the pipe is idle, and otherwise with the next save.
  void put_out(bool busy) {
    const Announcer& announcer = station_.announcer();
    unsaved_ = unsaved_ || announcer.has_news();
    const bool urgent = write_ahead_ && announcer.has_news() && !busy && !feeds_.wait(1ms);
    if (!write_ahead_) station_.flush();
    if (unsaved_ && (urgent || pace_.due())) save();
    if (steady_now() < next_publication_) return;
    station_.publish();
    next_publication_ = steady_now() + one_second / 10;
  }

  void save() {
    pace_.time([this] {
      feeds_.note_places();
      if (!write_ahead_) station_.flush();
      station_.save();
    });
    unsaved_ = station_.announcer().has_news();
    station_.flush();
  }

  Station& station_;
  const LiveOptions& live_;
  bool write_ahead_;
  Feeds feeds_;

  bool unsaved_ = false;
  SavePace pace_;
  Time next_publication_ = 0;
};

}  // namespace

void monitor_stream(Station& station, const std::shared_ptr<const RuleSet>& rules, const RunOptions& run,
                    const LiveOptions& live) {
  const bool write_ahead = station.saves() && !std::ranges::all_of(run.inputs, is_file);
  station.start(rules, write_ahead);
  Stream(station, run, live, write_ahead).run();
}

}  // namespace cbmon
