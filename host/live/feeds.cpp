#include "host/live/feeds.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cbmon/error.hpp"
#include "host/delivery/board.hpp"
#include "host/input/ledger.hpp"
#include "host/live/front.hpp"
#include "host/output/wording.hpp"

namespace cbmon {

Feed::Feed(const std::string& path, const std::string& node_name, bool follow, SavedInput& place,
           TimeGate gate)
    : name(display_name(path)), saved(place), input(path, node_name, follow, place, std::move(gate)) {}

Feeds::Feeds(const RunOptions& run, const LiveOptions& live, std::map<std::string, SavedInput>& places,
             ReadSummary& summary, Listener& listener)
    : ignore_node_(run.engine.deal_nodes != 0),
      lateness_(live.lateness.value_or(LiveOptions::usual_lateness)),
      summary_(summary),
      listener_(listener),
      left_out_(run, !live.state_path.empty(), summary),
      waiter_(run.inputs) {
  const std::vector<std::string> names = node_names_of(run.inputs, run.reader.lone_node_name);
  std::erase_if(places, [&](const auto& place) { return std::ranges::count(names, place.first) == 0; });
  for (std::size_t input = 0; input < names.size(); ++input) {
    SavedInput& saved = places[names[input]];
    feeds_.emplace_back(run.inputs[input], names[input], live.follow, saved,
                        [this, &saved](Time time) { return admit(saved.front, time); });
  }
}

void Feeds::check(const RuleSet& rules) const {
  const Grammar grammar(rules.schema, ignore_node_);
  for (const Feed& feed : feeds_) feed.input.check(grammar);
}

void Feeds::use(const RuleSet& rules) {
  auto grammar = std::make_unique<Grammar>(rules.schema, ignore_node_);
  for (Feed& feed : feeds_) {
    feed.input.use(*grammar);
    feed.fields_checked = false;
  }
  grammar_ = std::move(grammar);
  every_ = rules.every;
  trusted_step_ = trusted_step(rules, lateness_);
}

bool Feeds::read_next() {
  feeds_.sort([](const Feed& x, const Feed& y) {
    return std::pair(x.saved.front.latest, x.heard_at) < std::pair(y.saved.front.latest, y.heard_at);
  });
  return std::ranges::any_of(feeds_, [this](Feed& feed) { return !feed.ended && read(feed); });
}

bool Feeds::read_a_pipe() {
  return std::ranges::any_of(
      feeds_, [this](Feed& feed) { return !feed.ended && feed.input.pipe() >= 0 && read(feed); });
}

bool Feeds::read(Feed& feed) {
  closed_ = listener_.closed();
  now_ = time_now();
  others_ = slowest_front(&feed);
  const Time front_before = feed.saved.front.latest;
  const LiveInput::Event event = feed.input.read();
  if (event == LiveInput::Event::batch) {
    account(feed);
    listener_.take(feed, front_before, closed_);
    if (!feed.input.batch().records.empty()) feed.heard_at = steady_now();
  }
  feed.drained = event == LiveInput::Event::nothing;
  feed.ended = event == LiveInput::Event::end;
  if (feed.input.between_files()) read(feed);  // a save needs a place in one of them
  return event != LiveInput::Event::nothing;
}

/// The least front of the inputs that may be about to deliver. Slow is not idle: an input counts until it
/// has had nothing to read for as long as the lateness.
Time Feeds::slowest_front(const Feed* except) const {
  Time slowest = never;
  for (const Feed& feed : feeds_) {
    if (&feed == except || feed.ended || feed.quiet_for() > std::max(lateness_, one_second)) continue;
    slowest = std::min(slowest, feed.saved.front.latest);
  }
  return slowest;
}

/// Time moves record by record, so what is late does not depend on how the input is cut into reads.
std::string Feeds::admit(Front& front, Time time) {
  if (every_.in_records()) return {};
  if (time < closed_) return too_late(closed_, "--lateness");
  if (!advance(front, time, trusted_step_, now_))
    return fmt::format("its time is far ahead of the stream, as are those of {} records that are kept",
                       max_records_ahead);
  const Time complete = before(std::min(front.latest, others_), lateness_);
  if (complete >= after(closed_, every_.length)) closed_ = tick_at_or_before(complete, every_.length);
  return {};
}

void Feeds::account(Feed& feed) {
  const Batch& batch = feed.input.batch();
  left_out_.add(feed.input, grammar_->fields);
  summary_.bytes += feed.input.batch_bytes();
  summary_.has_node_field |= batch.tallies[grammar_->fields.node].present;
  if (batch.any_parsed && !std::exchange(feed.fields_checked, true))
    LeftOutLog::check_fields(feed.input, grammar_->fields);
}

bool Feeds::wait(std::chrono::milliseconds time_out, int other) {
  std::vector<int> pipes{other};
  for (const Feed& feed : feeds_) pipes.push_back(feed.ended ? -1 : feed.input.pipe());
  return waiter_.wait(pipes, time_out);
}

void Feeds::note_places() {
  for (Feed& feed : feeds_) feed.input.note_place(feed.saved);
}

bool Feeds::ended() const { return std::ranges::all_of(feeds_, &Feed::ended); }

Time Feeds::quiet_for() const {
  Time quiet = never;
  for (const Feed& feed : feeds_) {
    if (!feed.ended) quiet = std::min(quiet, feed.quiet_for());
  }
  return quiet;
}

Time Feeds::complete() const {
  Time furthest = long_ago;
  for (const Feed& feed : feeds_) furthest = std::max(furthest, feed.saved.front.latest);
  return before(std::min(slowest_front(nullptr), furthest), lateness_);
}

Time Feeds::last_time() const {
  Time latest = long_ago;
  for (const Feed& feed : feeds_) latest = std::max(latest, final_time(feed.saved.front, time_now()));
  return latest;
}

bool Feeds::is_replay() const {
  return before(time_now() - quiet_for(), last_time()) > after(lateness_, one_minute);
}

Time Feeds::complete_by_clock() const {
  return tick_at_or_before(before(after(last_time(), quiet_for()), lateness_), every_.length);
}

void Feeds::require_a_record() const {
  if (summary_.skipped != 0) refuse_unreadable(summary_);
}

}  // namespace cbmon
