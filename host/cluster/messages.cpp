#include "host/cluster/messages.hpp"

#include <algorithm>

#include "cbmon/error.hpp"
#include "host/core/shard.hpp"
#include "host/replay/identity.hpp"
#include "host/state/format.hpp"

namespace cbmon::cluster {
namespace {

constexpr std::uint64_t any_word = std::uint64_t{1} << 32;
constexpr unsigned has_origin = 1;
constexpr unsigned has_durable = 2;

/// The codes of ticks. The others follow, in the order 0, -1, 1, -2, ...
constexpr std::uint64_t long_ago_code = 0;
constexpr std::uint64_t never_code = 1;
constexpr std::uint64_t first_code = 2;

template <class... Values>
Payload numbers(Values... values) {
  ByteWriter out;
  (out.put(static_cast<std::uint64_t>(values)), ...);
  return std::move(out.bytes);
}

template <class Enum>
Enum get_enum(ByteReader& in, Enum last) {
  return static_cast<Enum>(in.get_below(static_cast<std::uint64_t>(last) + 1));
}

Protocol get_protocol(ByteReader& in) {
  const auto protocol = static_cast<Protocol>(in.get_below(protocol_names.size()));
  expect(std::ranges::count(exact_protocols, protocol) != 0, "the protocol is not exact");
  return protocol;
}

std::uint32_t get_shards(ByteReader& in) {
  const std::uint32_t shards = in.get_below(max_shards + 1);
  expect(shards != 0, "there are no shards");
  return shards;
}

Payload copy_of(ByteSpan bytes) { return {bytes.begin(), bytes.end()}; }

/// Returns the message, which must have taken all of the input.
template <class Message>
Message whole(Message message, const ByteReader& in) {
  expect(in.done(), "the message is too long");
  return message;
}

}  // namespace

std::uint32_t fingerprint_of(const RuleSet& rules) {
  if (rules.every.in_records())
    throw UsageError("`every` is in records, but sites share no order of records; give it as a duration");
  std::uint32_t sum = 0;
  for (const Rule& rule : rules.rules) sum = checksum_of(identity_of(rule, rules, 0), sum);
  for (const std::string& keyword : rules.schema.keywords) sum = checksum_of(keyword + '\n', sum);
  return sum;
}

Payload encode(const Hello& hello) {
  ByteWriter out{numbers(hello.build, hello.fingerprint, hello.shards, hello.lineage)};
  if (hello.protocol) out.put(static_cast<std::uint64_t>(*hello.protocol));
  return std::move(out.bytes);
}

Hello decode_hello(ByteSpan body) {
  ByteReader in(body);
  Hello hello;
  hello.build = in.get_below(any_word);
  hello.fingerprint = in.get_below(any_word);
  hello.shards = in.get_below(max_shards + 1);
  hello.lineage = in.get_below(any_word);
  if (!in.done()) hello.protocol = get_protocol(in);
  return whole(hello, in);
}

Payload encode(const Ping& ping) { return numbers(ping.attempt); }

Ping decode_ping(ByteSpan body) {
  ByteReader in(body);
  return whole(Ping{in.get_below(any_word)}, in);
}

Payload encode(const Pong& pong) { return numbers(pong.attempt, pong.state, pong.stalled); }

Pong decode_pong(ByteSpan body) {
  ByteReader in(body);
  return whole(Pong{in.get_below(any_word), get_enum(in, CallState::void_epoch), get_enum(in, true)}, in);
}

Payload encode(Refusal refusal) { return numbers(refusal); }

Refusal decode_refusal(ByteSpan body) {
  ByteReader in(body);
  const Refusal refusal = get_enum(in, Refusal::twin);
  expect(refusal != Refusal::none, "a refusal has no cause");
  return whole(refusal, in);
}

Payload encode(const Finished& finished) {
  ByteWriter out{numbers(finished.has_more, finished.records)};
  out.put_raw(finished.summary);
  return std::move(out.bytes);
}

Finished decode_finished(ByteSpan body) {
  ByteReader in(body);
  return {get_enum(in, true), in.get(), copy_of(in.rest())};
}

Payload TickCodec::encode(const Join& join) const {
  ByteWriter out{numbers(join.protocol, join.shards)};
  for (const Time tick : {join.decided, join.durable, join.until}) put_tick(out, tick);
  return std::move(out.bytes);
}

Join TickCodec::decode_join(ByteSpan body) const {
  ByteReader in(body);
  const Join join{get_protocol(in), get_shards(in), get_tick(in), get_tick(in), get_tick(in)};
  expect(join.durable <= join.decided && join.decided <= join.until && join.until != never,
         "the ticks are out of order");
  return whole(join, in);
}

Payload TickCodec::encode(const Joined& joined) const {
  ByteWriter out;
  for (const Time tick : {joined.floor, joined.closed, joined.first, joined.origin, joined.began})
    put_tick(out, tick);
  return std::move(out.bytes);
}

Joined TickCodec::decode_joined(ByteSpan body) const {
  ByteReader in(body);
  const Joined joined{get_tick(in), get_tick(in), get_tick(in), get_tick(in), get_tick(in)};
  expect(joined.floor != never && joined.first != long_ago && joined.origin != long_ago,
         "a tick is out of range");
  return whole(joined, in);
}

Payload TickCodec::encode(const Finish& finish) const {
  ByteWriter out{numbers(finish.shards)};
  put_tick(out, finish.last);
  return std::move(out.bytes);
}

Finish TickCodec::decode_finish(ByteSpan body) const {
  ByteReader in(body);
  const Finish finish{get_shards(in), get_tick(in)};
  expect(finish.last != never, "a tick is out of range");
  return whole(finish, in);
}

Payload TickCodec::encode(const RunCall& call, Time base) const {
  const Step& first = call.steps.front();
  const bool only_steps = !call.origin && !call.durable;
  if (only_steps && call.steps.size() == 1 && first.orders.empty() && first.tick == after(base, every_))
    return {};
  ByteWriter out{numbers((call.origin ? has_origin : 0) | (call.durable ? has_durable : 0))};
  if (call.origin) put_tick(out, *call.origin);
  if (call.durable) put_tick(out, *call.durable);
  Time previous = call.origin.value_or(base);
  for (const Step& step : call.steps) {
    out.put(ticks_between(std::exchange(previous, step.tick), step.tick));
    out.put(step.orders.size());
    out.put_raw(step.orders);
  }
  return std::move(out.bytes);
}

RunCall TickCodec::decode_run(ByteSpan body, Time base) const {
  RunCall call;
  if (body.empty()) {
    call.steps.push_back({ticks_after(base, 1), {}});
    return call;
  }
  ByteReader in(body);
  const unsigned flags = in.get_below((has_origin | has_durable) + 1);
  if ((flags & has_origin) != 0) call.origin = get_tick(in);
  if ((flags & has_durable) != 0) call.durable = get_tick(in);
  Time previous = call.origin.value_or(base);
  do {
    previous = ticks_after(previous, in.get());
    call.steps.push_back({previous, copy_of(in.get_raw(in.get()))});
  } while (!in.done());
  expect(call.durable != never, "a tick is out of range");
  return call;
}

Payload TickCodec::encode(const Report& report, Time base) const {
  constexpr std::uint64_t longest_gap = UINT64_MAX / 2;  // to be called early does no harm
  const std::uint64_t gap =
      report.next == never ? 0 : std::min(ticks_between(base, report.next), longest_gap);
  if (gap == 1 && !report.last && report.bytes.empty()) return {};
  ByteWriter out{numbers(2 * gap + (report.last ? 1 : 0))};
  if (report.last) put_tick(out, *report.last);
  out.put_raw(report.bytes);
  return std::move(out.bytes);
}

Report TickCodec::decode_report(ByteSpan body, Time base) const {
  if (body.empty()) return {ticks_after(base, 1), std::nullopt, {}};
  ByteReader in(body);
  Report report;
  const std::uint64_t code = in.get();
  if (code / 2 != 0) report.next = ticks_after(base, code / 2);
  if (code % 2 != 0) report.last = get_tick(in);
  expect(report.last ? *report.last <= base : report.next != never, "the end of the input is out of range");
  report.bytes = copy_of(in.rest());
  return report;
}

void TickCodec::put_tick(ByteWriter& out, Time tick) const {
  if (tick == long_ago || tick == never) return out.put(tick == never ? never_code : long_ago_code);
  const std::int64_t number = tick / every_;
  const auto distance = static_cast<std::uint64_t>(number < 0 ? -(number + 1) : number);
  out.put(first_code + 2 * distance + (number < 0 ? 1 : 0));
}

Time TickCodec::get_tick(ByteReader& in) const {
  const std::uint64_t code = in.get();
  if (code < first_code) return code == never_code ? never : long_ago;
  const auto distance = static_cast<std::int64_t>((code - first_code) / 2);
  Time tick = 0;
  expect(!__builtin_mul_overflow(code % 2 == 0 ? distance : -distance - 1, every_, &tick),
         "a tick is out of range");
  return tick;
}

std::uint64_t TickCodec::ticks_between(Time from, Time to) const {
  return (static_cast<std::uint64_t>(to) - static_cast<std::uint64_t>(from)) / every_;
}

Time TickCodec::ticks_after(Time from, std::uint64_t ticks) const {
  expect(from != long_ago && from != never && ticks <= ticks_between(from, never - 1),
         "a tick is out of range");
  return static_cast<Time>(static_cast<std::uint64_t>(from) + ticks * every_);
}

}  // namespace cbmon::cluster
