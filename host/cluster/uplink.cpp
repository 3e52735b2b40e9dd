#include "host/cluster/uplink.hpp"

#include <algorithm>
#include <utility>

#include "host/cluster/build_mark.hpp"
#include "host/engine/add_work.hpp"
#include "host/replay/ticks.hpp"

namespace cbmon::cluster {
namespace {

/// Stands for any coordinator whose messages cannot be read.
constexpr std::uint32_t of_another_version = UINT32_MAX;

}  // namespace

SiteCore::SiteCore(const RuleSet& rule_set, SiteOptions site_options, const Progress& earlier,
                   const History& history)
    : rules(rule_set),
      options(std::move(site_options)),
      hello{build_mark(rules), fingerprint_of(rules), options.protocol,
            options.shard ? options.shard->count : 0, options.lineage},
      codec(rules.every.length),
      port(options.link),
      store(rules, options, earlier, history) {}

Uplink::Uplink(SiteCore& site, std::uint32_t shard, Port::Sink sink)
    : site_(site), shard_(shard), sink_(std::move(sink)), seat_(site.port.options.takeover_after) {}

void Uplink::receive(const Part& part, Time now) {
  if (part.other_version) {
    ++site_.port.counters.refused;
    if (admit(of_another_version, now)) refusal_ = Refusal::version;
    return;
  }
  const Kind kind = part.envelope.kind;
  expect(kind < Kind::hello, "it is not a coordinator's message");
  if (part.envelope.to != site_.port.options.incarnation) return hasten_hello();
  if (!admit(part.from, now)) return;
  if (kind == Kind::ping) {
    take_ping(part);
  } else if (kind == Kind::refusal) {
    refusal_ = decode_refusal(part.body);
  } else if (kind == Kind::dismissal) {
    finished_ = leaving_;
  } else {
    take_call(part);
  }
}

bool Uplink::admit(std::uint32_t coordinator, Time now) {
  const Seat::Claim claim = seat_.claim(coordinator, now);
  if (claim == Seat::Claim::taken) {
    end_epoch();
    refusal_ = Refusal::none;
    assembler_ = {};
    sequence_ = 0;
    call_.reset();
    answer_.reset();
  }
  if (claim == Seat::Claim::twin && coordinator != of_another_version) {
    ++site_.port.counters.refused;
    site_.port.send({Kind::decline, Purpose::control, coordinator, 0}, encode(Refusal::twin), sink_);
  }
  const bool admitted = claim == Seat::Claim::held || claim == Seat::Claim::taken;
  if (!admitted) hasten_hello();  // which the holder, if it lives, answers with a ping
  return admitted;
}

void Uplink::take_call(const Part& part) {
  const std::uint64_t sequence = part.envelope.sequence;
  if (sequence <= sequence_) {
    if (sequence == sequence_ && answer_ && part.offset == 0)
      send(Kind::answer, Purpose::repeat, sequence_, *answer_);
    return;
  }
  const std::optional<Payload> body = assembler_.add(part);
  if (!body) return;
  const bool follows = std::exchange(sequence_, sequence) + 1 == sequence;
  call_.reset();
  answer_.reset();
  refusal_ = Refusal::none;
  leaving_ = finished_ = false;
  if (part.envelope.kind == Kind::run && !(follows && epoch_)) return give_up_epoch();
  try {
    accept(part.envelope.kind, *body);
  } catch (const MalformedMessage&) {
    give_up_epoch();
    throw;
  }
}

void Uplink::accept(Kind kind, ByteSpan body) {
  if (kind == Kind::run) {
    RunCall call = site_.codec.decode_run(body, epoch_->tick());
    durable_ = call.durable.value_or(durable_);
    for (const Step& step : call.steps) site_.port.counters.received.payload_bytes += step.orders.size();
    call_ = std::move(call);
  } else if (kind == Kind::join) {
    const Join join = site_.codec.decode_join(body);
    if (!agree_on_shards(join.shards)) return;
    end_epoch();
    durable_ = join.durable;
    call_ = join;
  } else {
    const Finish finish = site_.codec.decode_finish(body);
    if (!agree_on_shards(finish.shards)) return;
    durable_ = finish.last;
    call_ = finish;
  }
}

bool Uplink::agree_on_shards(std::uint32_t shards) {
  expect(shard_ < shards, "the shard is out of range");
  if (site_.hello.shards == 0) site_.hello.shards = shards;
  if (site_.hello.shards == shards) return true;
  refusal_ = Refusal::shard;  // the coordinator learns it from the next hello
  return false;
}

void Uplink::take_ping(const Part& part) {
  const Pong pong{decode_ping(part.body).attempt, state_of(part.envelope.sequence), site_.stalled};
  send(Kind::pong, Purpose::heartbeat, part.envelope.sequence, encode(pong));
}

CallState Uplink::state_of(std::uint64_t sequence) const {
  if (sequence != sequence_) return CallState::missing;
  if (call_) return CallState::waiting;
  return answer_ ? CallState::answered : CallState::void_epoch;
}

Time Uplink::poll(Time now) {
  if (call_ && can_answer(site_.store.vouched())) {
    const Call call = *std::exchange(call_, std::nullopt);
    std::visit([this](const auto& each) { answer(each); }, call);
  }
  const Time leave_at = leaving_ ? after(heard_at(), 2 * site_.port.options.takeover_after) : never;
  if (now >= leave_at) finished_ = true;
  if (now >= hello_due()) {
    site_.port.send({Kind::hello, Purpose::control, anybody, 0}, encode(site_.hello), sink_);
    hello_at_ = now;
    hello_wanted_ = false;
  }
  return std::min(hello_due(), finished_ ? never : leave_at);
}

Time Uplink::hello_due() const {
  if (hello_wanted_) return after(hello_at_, site_.port.options.repeat_after);
  if (finished_) return never;
  const Time pause_over = after(hello_at_, site_.port.options.takeover_after);
  if (refusal_ != Refusal::none) return pause_over;
  return std::max(pause_over, after(heard_at(), 2 * site_.port.long_wait()));
}

bool Uplink::can_answer(const InputFront& input) const {
  if (const auto* call = std::get_if<RunCall>(&*call_)) return input.covers(call->steps.back().tick);
  if (const auto* finish = std::get_if<Finish>(&*call_))
    return input.ended || site_.store.last_tick() > finish->last;
  // If records may have been lost, the coordinator must learn where the gap ends.
  const bool gap_is_open = site_.options.lineage != 0 && site_.store.began() == long_ago && !input.ended;
  return input.covers(std::get<Join>(*call_).until) && !gap_is_open;
}

void Uplink::answer(const Join& join) {
  EngineOptions options = site_.options.engine;
  options.protocol = join.protocol;
  options.shard = {shard_, join.shards};
  epoch_.emplace(site_.rules, std::move(options), site_.store, join.decided);
  send_answer(site_.codec.encode(epoch_->joined()), Purpose::control);
}

void Uplink::answer(const RunCall& call) {
  if (!epoch_) return give_up_epoch();
  try {
    const Report report = epoch_->run(call);
    if (call.origin) ++site_.port.counters.epochs;
    site_.port.counters.sent.payload_bytes += report.bytes.size();
    Payload body = site_.codec.encode(report, epoch_->tick());
    const Purpose purpose = purpose_of(report.bytes.size(), body.empty());
    send_answer(std::move(body), purpose);
  } catch (const MalformedMessage&) {
    ++site_.port.counters.malformed;
    give_up_epoch();
  }
}

void Uplink::answer(const Finish& finish) {
  Finished finished{site_.store.last_tick() > finish.last, site_.store.records(), {}};
  if (epoch_ && epoch_->half() != nullptr) finished.summary = epoch_->half()->summary();
  leaving_ = !finished.has_more;
  send_answer(encode(finished), Purpose::control);
}

void Uplink::send_answer(Payload body, Purpose purpose) {
  answer_ = std::move(body);
  send(Kind::answer, purpose, sequence_, *answer_);
}

void Uplink::end_epoch() {
  if (epoch_ && epoch_->half() != nullptr) add_work(site_.earlier_stats, epoch_->half()->stats());
  epoch_.reset();
}

void Uplink::give_up_epoch() {
  end_epoch();
  send_state();
}

void Uplink::send_state() {
  if (sequence_ == 0) return;
  send(Kind::pong, Purpose::control, sequence_, encode(Pong{0, state_of(sequence_), site_.stalled}));
}

void Uplink::send(Kind kind, Purpose purpose, std::uint64_t sequence, ByteSpan body) {
  site_.port.send({kind, purpose, seat_.holder(), sequence}, body, sink_);
}

}  // namespace cbmon::cluster
