#include "host/cluster/lockstep.hpp"

#include <algorithm>
#include <utility>

#include "host/replay/ticks.hpp"

namespace cbmon::cluster {
namespace {

/// So that most calls are empty, the durable tick rides only with one in this many.
constexpr std::uint32_t calls_per_durable = 16;
/// A site with this many orders waiting is called although it is idle.
constexpr std::size_t most_unsent = 64;

std::vector<std::string> names_of(const std::vector<Downlink*>& links) {
  std::vector<std::string> names;
  names.reserve(links.size());
  for (const Downlink* link : links) names.push_back(link->name());
  return names;
}

}  // namespace

Lockstep::Lockstep(CoordinatorCore& core, Decisions& decisions, const std::vector<Downlink*>& links,
                   Time first)
    : core_(core),
      decisions_(decisions),
      every_(core.rules.every.length),
      replay_until_(decisions.last_tick),
      half_(
          core.rules, core.options.engine, decisions.origin, names_of(links),
          [this](const Alert& alert) {
            ++(alert.firing ? decisions_.fired : decisions_.resolved);
            core_.outputs.alert(alert);
          },
          replay_until_ == long_ago ? std::nullopt : std::optional(decisions.alerts)),
      messages_(links.size()) {
  for (Downlink* link : links) members_.push_back({link});
  start_tick(first);
}

void Lockstep::take_answer(std::size_t site, ByteSpan body) {
  Member& member = members_[site];
  Report report = core_.codec.decode_report(body, member.tick);
  member.link->settle();
  member.next = report.next;
  if (report.last && !std::exchange(member.ended, true)) {
    ++ended_;
    last_of_ended_ = std::max(last_of_ended_, *report.last);
  }
  core_.port.counters.received.payload_bytes += report.bytes.size();
  messages_[site] = std::move(report.bytes);
  --awaited_;
  advance();
}

void Lockstep::advance() {
  while (awaited_ == 0 && !over_) {
    if (!in_run(tick_)) {
      over_ = true;
      return;
    }
    CoordinatorHalf::Round round = half_.step(tick_, messages_);
    for (Payload& message : messages_) message.clear();
    if (round.decided) {
      end_tick(std::move(round.orders));
      continue;
    }
    for (std::size_t site = 0; site < members_.size(); ++site) {
      if (!round.orders[site].empty()) call(members_[site], std::move(round.orders[site]));
    }
  }
}

void Lockstep::end_tick(std::vector<Payload> orders) {
  for (std::size_t site = 0; site < orders.size(); ++site) {
    if (!orders[site].empty()) members_[site].unsent.push_back({tick_, std::move(orders[site])});
  }
  if (tick_ == replay_until_) half_.resume(tick_);
  if (tick_ > replay_until_) {
    decisions_.alerts = half_.states();
    decide_until(tick_);
  }
  const Time next = next_tick();
  over_ = !in_run(next);
  if (over_) return;
  if (next - every_ > decisions_.last_tick) decide_until(next - every_);
  start_tick(next);
}

Time Lockstep::next_tick() const {
  const Time following = after(tick_, every_);
  if (tick_ == replay_until_) return following;  // timers that the replay has started may be due
  Time next = tick_from(half_.next_event(), every_);
  for (const Member& member : members_) next = std::min(next, member.next);
  if (tick_ < replay_until_) next = std::min(next, replay_until_);
  return std::max(next, following);
}

/// Once the sites that were called have answered, one that has not ended has input up to this tick or beyond.
bool Lockstep::in_run(Time tick) const {
  return ended_ < members_.size() || tick <= std::max(last_of_ended_, replay_until_);
}

void Lockstep::decide_until(Time tick) {
  const Time from = decisions_.last_tick == long_ago ? tick - every_ : decisions_.last_tick;
  decisions_.ticks += (static_cast<std::uint64_t>(tick) - static_cast<std::uint64_t>(from)) / every_;
  decisions_.last_tick = tick;
}

void Lockstep::start_tick(Time tick) {
  tick_ = tick;
  for (Member& member : members_) {
    if (member.next <= tick || member.unsent.size() >= most_unsent) call(member, {});
  }
}

void Lockstep::call(Member& member, Payload orders) {
  RunCall call{std::nullopt, std::nullopt, std::exchange(member.unsent, {})};
  call.steps.push_back({tick_, std::move(orders)});
  if (member.tick == long_ago) call.origin = decisions_.origin;
  if (++member.calls_since_durable >= calls_per_durable && member.durable != decisions_.durable()) {
    call.durable = member.durable = decisions_.durable();
    member.calls_since_durable = 0;
  }
  std::size_t payload = 0;
  for (const Step& step : call.steps) payload += step.orders.size();
  core_.port.counters.sent.payload_bytes += payload;
  const bool skips_none = call.steps.size() == 1 && tick_ == after(member.tick, every_);
  member.link->call(Kind::run, purpose_of(payload, skips_none),
                    core_.codec.encode(call, std::exchange(member.tick, tick_)));
  ++awaited_;
}

}  // namespace cbmon::cluster
