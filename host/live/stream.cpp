#include "host/live/stream.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <list>

#include "host/core/error.hpp"
#include "host/live/front.hpp"
#include "host/live/left_out.hpp"
#include "host/live/signals.hpp"
#include "host/live/ticks.hpp"
#include "host/live/waiter.hpp"
#include "host/output/wording.hpp"

namespace cbmon {
namespace {

using namespace std::chrono_literals;

constexpr Time second = 1'000'000'000;
constexpr Time minute = 60 * second;

Time steady_now() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

double in_seconds(Time duration) { return static_cast<double>(duration) / second; }

/// An input, and where it stands.
struct Feed {
  Feed(const std::string& path, const std::string& node_name, bool follow, SavedInput& place, TimeGate gate)
      : name(display_name(path)), saved(place), input(path, node_name, follow, place, std::move(gate)) {}

  [[nodiscard]] Time quiet_for() const { return drained ? steady_now() - heard_at : 0; }

  std::string name;
  SavedInput& saved;
  LiveInput input;
  Time heard_at = steady_now();  ///< when it last had records
  bool drained = false;          ///< whether it had nothing when last asked
  bool ended = false;
  bool fields_checked = false;
};

class Stream {
 public:
  Stream(Station& station, const RunOptions& run, const LiveOptions& live, bool write_ahead)
      : station_(station),
        run_(run),
        live_(live),
        lateness_(live.lateness.value_or(LiveOptions::usual_lateness)),
        write_ahead_(write_ahead),
        left_out_(run, station.saves(), station.summary),
        waiter_(run.inputs) {
    open_inputs();
    use(std::make_unique<Grammar>(station.rules().schema, run.monitor.deal_nodes != 0));
  }

  void run() {
    save();
    while (!asked_to_stop() && !std::ranges::all_of(feeds_, &Feed::ended)) {
      if (take_reload_request()) reload();
      const bool busy = read_next();
      if (!busy) mind_the_quiet();
      put_out(busy);
      if (!busy) wait(100ms);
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

  void open_inputs() {
    const std::vector<std::string> names = node_names_of(run_.inputs);
    std::erase_if(station_.inputs,
                  [&](const auto& input) { return std::ranges::count(names, input.first) == 0; });
    for (std::size_t input = 0; input < names.size(); ++input) {
      SavedInput& saved = station_.inputs[names[input]];
      feeds_.emplace_back(run_.inputs[input], names[input], live_.follow, saved,
                          [this, &saved](Time time) { return admit(saved.front, time); });
    }
    for (const std::string& input : station_.announcer().stalled_inputs()) {
      if (std::ranges::count(feeds_, input, &Feed::name) == 0) station_.announcer().set_stalled(input, false);
    }
  }

  void use(std::unique_ptr<Grammar> grammar) {
    for (Feed& feed : feeds_) {
      feed.input.use(*grammar);
      feed.fields_checked = false;
    }
    grammar_ = std::move(grammar);
    trusted_step_ = trusted_step(station_.rules(), lateness_);
  }

  void reload() {
    try {
      const auto rules = std::make_shared<const RuleSet>(live_.load_rules());
      auto grammar = std::make_unique<Grammar>(rules->schema, run_.monitor.deal_nodes != 0);
      for (const Feed& feed : feeds_) feed.input.check(*grammar);
      station_.change_rules(rules);
      use(std::move(grammar));
    } catch (const std::exception& error) {
      station_.last_reload_failed = true;
      fmt::print(stderr, "warning: the rules stay as they were: {}\n", printable_lines(error.what()));
      return;
    }
    station_.last_reload_failed = false;
    save();
    fmt::print(stderr, "note: reloaded {}\n", count_of(station_.rules().rules.size(), "rule"));
  }

  /// Reads from the input that is furthest behind, of those that have something.
  bool read_next() {
    feeds_.sort([](const Feed& x, const Feed& y) {
      return std::pair(x.saved.front.latest, x.heard_at) < std::pair(y.saved.front.latest, y.heard_at);
    });
    return std::ranges::any_of(feeds_, [this](Feed& feed) { return !feed.ended && read(feed); });
  }

  bool read(Feed& feed) {
    closed_ = station_.monitor().closed();
    now_ = time_now();
    others_ = slowest_front(&feed);
    const Time front_before = feed.saved.front.latest;
    const LiveInput::Event event = feed.input.read();
    if (event == LiveInput::Event::batch) take_batch(feed, front_before);
    feed.drained = event == LiveInput::Event::nothing;
    feed.ended = event == LiveInput::Event::end;
    if (feed.input.between_files()) read(feed);  // a save needs a place in one of them
    return event != LiveInput::Event::nothing;
  }

  /// The least front of the inputs that may be about to deliver. Slow is not idle: an input counts until it
  /// has had nothing to read for as long as the lateness.
  [[nodiscard]] Time slowest_front(const Feed* except) const {
    Time slowest = never;
    for (const Feed& feed : feeds_) {
      if (&feed == except || feed.ended || feed.quiet_for() > std::max(lateness_, second)) continue;
      slowest = std::min(slowest, feed.saved.front.latest);
    }
    return slowest;
  }

  [[nodiscard]] Time furthest_front() const {
    Time furthest = long_ago;
    for (const Feed& feed : feeds_) furthest = std::max(furthest, feed.saved.front.latest);
    return furthest;
  }

  /// Time moves record by record, so what is late does not depend on how the input is cut into reads.
  std::string admit(Front& front, Time time) {
    if (counted()) return {};
    if (time < closed_)
      return fmt::format("too late: the ticks up to {} have closed; see --lateness", format_time(closed_));
    if (!advance(front, time, trusted_step_, now_))
      return fmt::format("its time is far ahead of the stream, as are those of {} records that are kept",
                         max_records_ahead);
    const Time complete = before(std::min(front.latest, others_), lateness_);
    if (complete >= after(closed_, every())) closed_ = tick_at_or_before(complete, every());
    return {};
  }

  void take_batch(Feed& feed, Time front_before) {
    const Batch& batch = feed.input.batch();
    left_out_.add(feed.input, grammar_->fields);
    station_.summary.bytes += feed.input.batch_bytes();
    station_.summary.has_node_field |= batch.tallies[grammar_->fields.node].present;
    if (batch.any_parsed && !std::exchange(feed.fields_checked, true))
      LeftOutLog::check_fields(feed.input, grammar_->fields);
    unsaved_ = true;
    if (batch.records.empty()) return;
    if (counted() || feed.saved.front.streak == 0) note_return(feed, front_before);
    feed.heard_at = steady_now();
    station_.add(batch.records, feed.input.vocabulary());
    station_.close(counted() ? static_cast<Time>(station_.monitor().records()) : closed_);
  }

  /// Ends a stall. If it has left a gap in the records, the windows get as long again to fill.
  void note_return(const Feed& feed, Time front_before) {
    Announcer& announcer = station_.announcer();
    Time until = station_.monitor().last_tick();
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

  [[nodiscard]] Time stall_after() const {
    return live_.stall_after.value_or(counted() ? minute : std::max(minute, every()));
  }

  /// No input has anything to read.
  void mind_the_quiet() {
    Time all_quiet_for = never;
    for (const Feed& feed : feeds_) {
      if (feed.ended) continue;
      const Time quiet = feed.quiet_for();
      all_quiet_for = std::min(all_quiet_for, quiet);
      if (stall_after() != 0 && quiet >= stall_after())
        station_.announcer().set_stalled(feed.name, true, in_seconds(quiet));
    }
    if (counted()) return;
    station_.close(before(std::min(slowest_front(nullptr), furthest_front()), lateness_));

    // Time is taken to go on from the last record, but only through the ticks that have records. A pause in
    // a replay of old records says less, so it has to be longer.
    const Time latest = last_time();
    if (latest == long_ago) return;
    const bool is_old = before(time_now() - all_quiet_for, latest) > after(lateness_, minute);
    if (all_quiet_for < (is_old ? 10 * second : second)) return;
    const Time complete = tick_at_or_before(before(after(latest, all_quiet_for), lateness_), every());
    station_.announcer().doubt_undefined(true);
    station_.decide_early(std::min(latest, before(complete, 1)));
    station_.announcer().doubt_undefined(false);
  }

  [[nodiscard]] Time last_time() const {
    Time latest = long_ago;
    for (const Feed& feed : feeds_) latest = std::max(latest, final_time(feed.saved.front, time_now()));
    return latest;
  }

  /// What a pipe holds would be lost. The time limit is for a writer that does not pause.
  void drain_pipes() {
    const Time deadline = steady_now() + second;
    const auto read_pipe = [this](Feed& feed) { return !feed.ended && feed.input.pipe() >= 0 && read(feed); };
    while (std::ranges::any_of(feeds_, read_pipe) && steady_now() < deadline) put_out(true);
  }

  /// All inputs have ended.
  void finish() {
    const ReadSummary& summary = station_.summary;
    if (station_.monitor().records() == 0 && summary.skipped > 0) {
      const Reject& first = summary.first_rejects[0];
      throw UsageError(
          fmt::format("no record could be read; {}:{}: {}", first.file, first.line, first.cause));
    }
    Time latest = counted() ? static_cast<Time>(station_.monitor().records()) - 1 : last_time();
    if (!station_.saves() && !counted()) {  // no later run can use the records that are far ahead
      for (const Feed& feed : feeds_) {
        for (const Time time : feed.saved.front.ahead) latest = std::max(latest, time);
      }
    }
    if (station_.monitor().records() != 0 && latest != long_ago) station_.decide_early(latest);
    if (station_.announcer().stalled_inputs().empty()) station_.announcer().release(never);
  }

  /// A pipe's records cannot be read again, so their alerts are saved before they are written: at once if
  /// the pipe is idle, and otherwise with the next save.
  void put_out(bool busy) {
    const Announcer& announcer = station_.announcer();
    unsaved_ = unsaved_ || announcer.has_news();
    const bool urgent = write_ahead_ && announcer.has_news() && !busy && !wait(1ms);
    if (!write_ahead_) station_.flush();
    if (unsaved_ && (urgent || steady_now() >= next_save_)) save();
    if (steady_now() < next_publication_) return;
    station_.publish();
    next_publication_ = steady_now() + second / 10;
  }

  void save() {
    const Time start = steady_now();
    for (Feed& feed : feeds_) feed.input.note_place(feed.saved);
    if (!write_ahead_) station_.flush();
    station_.save();
    constexpr Time share_of_time = 25;
    next_save_ = steady_now() + std::max(second / 5, share_of_time * (steady_now() - start));
    unsaved_ = station_.announcer().has_news();
    station_.flush();
  }

  bool wait(std::chrono::milliseconds time_out) {
    std::vector<int> pipes;
    for (const Feed& feed : feeds_) pipes.push_back(feed.ended ? -1 : feed.input.pipe());
    return waiter_.wait(pipes, time_out);
  }

  Station& station_;
  const RunOptions& run_;
  const LiveOptions& live_;
  Time lateness_;
  bool write_ahead_;
  LeftOutLog left_out_;
  Waiter waiter_;
  std::unique_ptr<Grammar> grammar_;
  std::list<Feed> feeds_;
  Time trusted_step_ = 0;

  // During a read.
  Time closed_ = long_ago;
  Time others_ = never;  ///< the slowest front of the other inputs
  Time now_ = 0;

  bool unsaved_ = false;
  Time next_save_ = 0;
  Time next_publication_ = 0;
};

}  // namespace

Time trusted_step(const RuleSet& rules, Time lateness) {
  constexpr int ticks = 5;
  Time step = lateness;
  for (int tick = 0; tick < ticks; ++tick) step = after(step, rules.every.length);
  return step;
}

void monitor_stream(Station& station, const std::shared_ptr<const RuleSet>& rules, const RunOptions& run,
                    const LiveOptions& live) {
  const bool write_ahead = station.saves() && !std::ranges::all_of(run.inputs, is_file);
  station.start(rules, write_ahead);
  Stream(station, run, live, write_ahead).run();
}

}  // namespace cbmon
