#include "host/cluster/downlink.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "host/cluster/build_mark.hpp"

namespace cbmon::cluster {

CoordinatorCore::CoordinatorCore(const RuleSet& rule_set, CoordinatorOptions coordinator_options,
                                 CoordinatorPeer::Outputs peer_outputs)
    : rules(rule_set),
      options(std::move(coordinator_options)),
      outputs(std::move(peer_outputs)),
      build(build_mark(rules)),
      fingerprint(fingerprint_of(rules)),
      codec(rules.every.length),
      port(options.link) {}

void CoordinatorCore::notice(const std::string& text) const {
  if (outputs.notice) outputs.notice(text);
}

void CoordinatorCore::send(const std::string& site, const Envelope& envelope, ByteSpan body) {
  port.send(envelope, body, [&](ByteSpan message) { outputs.send(site, message); });
}

Downlink::Downlink(CoordinatorCore& core, std::string name)
    : core_(core),
      name_(std::move(name)),
      seat_(core.port.options.takeover_after),
      made_at_(core.now),
      sequence_(core.highest_sequence),
      pinged_at_(core.now),
      usual_wait_(core.port.options.repeat_after),
      wait_(usual_wait_),
      retry_wait_(usual_wait_) {
  ping_in(0);
}

void Downlink::call(Kind kind, Purpose purpose, Payload body) {
  core_.highest_sequence = std::max(core_.highest_sequence, ++sequence_);
  kind_ = kind;
  body_ = std::move(body);
  awaited_ = true;
  attempt_ = 0;
  called_at_ = core_.now;
  wait_ = kind == Kind::run ? usual_wait_ : core_.port.options.repeat_after;
  if (seat_.holder() != anybody) send_call(purpose);
}

void Downlink::send_call(Purpose purpose) {
  ++attempt_;
  send(kind_, purpose, body_);
  ping_in(wait_);
}

void Downlink::settle() {
  awaited_ = false;
  answered_at_ = core_.now;
  // Where ticks come by the clock, answers take a tick, and it would be a waste to ask after each.
  const Time usual = attempt_ == 1 && kind_ == Kind::run ? 2 * (answered_at_ - called_at_) : 0;
  usual_wait_ = std::clamp(usual, core_.port.options.repeat_after, core_.port.long_wait());
  wait_ = core_.port.long_wait();
  ping_in(wait_);
}

Downlink::News Downlink::receive(const Part& part) {
  if (part.other_version) {
    refuse(anybody, Refusal::version);
    return {};
  }
  const Kind kind = part.envelope.kind;
  expect(kind >= Kind::hello, "it is not a site's message");
  if (kind == Kind::hello) return take_hello(part);
  if (part.envelope.to != core_.port.options.incarnation || part.from != seat_.holder()) return {};
  if (kind == Kind::decline) {
    const Refusal refusal = decode_refusal(part.body);
    if (note_refusal(part.from, refusal))
      core_.notice(fmt::format("site {} refuses this coordinator: {}", name_, cause_of(refusal)));
    return {};
  }
  seat_.claim(part.from, core_.now);
  refusal_ = Refusal::none;
  retry_wait_ = core_.port.options.repeat_after;
  if (kind == Kind::pong) return take_pong(part);
  if (!awaited_ || part.envelope.sequence != sequence_) return {};
  std::optional<Payload> body = assembler_.add(part);
  if (!body) return {};
  return {News::What::answer, std::move(*body)};
}

Downlink::News Downlink::take_hello(const Part& part) {
  const Hello hello = decode_hello(part.body);
  if (const Refusal objection = objection_to(hello); objection != Refusal::none) {
    refuse(part.from, objection);
    return {};
  }
  const bool had_holder = seat_.holder() != anybody;
  const Seat::Claim claim = seat_.claim(part.from, core_.now);
  if (claim == Seat::Claim::twin) refuse(part.from, Refusal::twin);
  if (claim != Seat::Claim::taken) {
    ping_in(0);  // a rival must find out if the holder lives, and so must a site that has two coordinators
    return {};
  }
  if (had_holder) core_.notice(fmt::format("site {} has restarted", name_));
  lineage_ = hello.lineage;
  stalled_ = false;
  refusal_ = Refusal::none;
  return {News::What::new_process};
}

Refusal Downlink::objection_to(const Hello& hello) const {
  const EngineOptions& own = core_.options.engine;
  if (hello.build != core_.build) return Refusal::build;
  if (hello.fingerprint != core_.fingerprint) return Refusal::rules;
  if (hello.protocol.value_or(own.protocol) != own.protocol) return Refusal::protocol;
  if (hello.shards != 0 && hello.shards != own.shard.count) return Refusal::shard;
  return Refusal::none;
}

void Downlink::refuse(std::uint32_t process, Refusal refusal) {
  if (note_refusal(process, refusal))
    core_.notice(fmt::format("site {} is refused: {}", name_, cause_of(refusal)));
  core_.send(name_, {Kind::refusal, Purpose::control, process, 0}, encode(refusal));
}

bool Downlink::note_refusal(std::uint32_t process, Refusal refusal) {
  ++core_.port.counters.refused;
  refusal_ = refusal;
  const std::pair event(process, refusal);
  return std::exchange(last_noticed_, event) != event;
}

Downlink::News Downlink::take_pong(const Part& part) {
  const Pong pong = decode_pong(part.body);
  stalled_ = pong.stalled;
  if (part.envelope.sequence != sequence_) return {};
  if (awaited_ && pong.state == CallState::void_epoch) return {News::What::void_epoch};
  if (pong.attempt != attempt_) return {};
  if (awaited_ && pong.state != CallState::waiting) {
    wait_ = core_.port.options.repeat_after;
    send_call(Purpose::repeat);
  } else {
    wait_ = std::min(2 * wait_, core_.port.long_wait());
    ping_in(wait_);
  }
  return {};
}

void Downlink::poll() {
  if (core_.now >= ping_at_) {
    send(Kind::ping, Purpose::heartbeat, encode(Ping{attempt_}));
    pinged_at_ = core_.now;
    ping_in(retry_wait_);
    retry_wait_ = std::min(2 * retry_wait_, core_.port.short_wait());
  }
  core_.due = std::min(core_.due, ping_at_);
}

void Downlink::ping_in(Time wait) {
  ping_at_ = core_.now + (detaining_ ? std::min(wait, core_.port.short_wait()) : wait);
  ping_at_ = std::min(ping_at_, pinged_at_ + core_.port.long_wait());  // only a pong tells of a stall
  core_.due = std::min(core_.due, ping_at_);
}

void Downlink::send(Kind kind, Purpose purpose, ByteSpan body) {
  core_.send(name_, {kind, purpose, seat_.holder(), sequence_}, body);
}

}  // namespace cbmon::cluster
