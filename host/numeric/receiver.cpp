#include "host/numeric/receiver.hpp"

#include "host/numeric/encoding.hpp"

namespace cbmon::numeric {
namespace {

constexpr std::uint64_t most_ticks = std::uint64_t{1} << 62;

}  // namespace

Receiver::Receiver(const Run& run, const Feed& feed, Relay& relay, Tidings& tidings)
    : run_(run), feed_(feed), tidings_(tidings), tariff_(run, feed) {
  const Credit credit = [this, &relay](std::size_t view, const Tally& change, int sign) {
    relay.add(view, change, sign);
    if (in_spell_) tidings_.add_news(view, change, sign);
  };
  if (feed.longest_window().in_records()) {
    in_records_.emplace(feed, run.sites, credit);
  } else {
    in_time_.emplace(feed, run.sites, run.rules.every.length, credit);
  }
}

void Receiver::read(MessageSection& section, const Holders& holders) {
  in_spell_ = holders.count() != 0;
  last_.resize(run_.sites.nodes() * feed_.inputs().fields.size());
  node_ = section.get_node();
  ByteReader& in = section.in();
  const std::size_t start = in.rest().size();
  const auto format = section.kind<Format>();
  expect(format <= (holders.has(node_) ? Format::digest : Format::sum), "a section of an unexpected kind");

  CatchUp catch_up{node_, 0, 0, false};
  if (format <= Format::sum) {
    read_message(in, format, message_);
    deliver(message_, 0);
    catch_up.worth = start - in.rest().size() + tariff_.overhead(node_);
    catch_up.on_time = true;
  } else if (format == Format::digest && in_records_) {
    read_window(in);
    catch_up.on_time = true;
  } else if (format != Format::nothing) {
    read_replay(in, catch_up);
  }
  if (format == Format::digest) read_digest_end(in, catch_up);

  catch_up.bytes = start - in.rest().size();
  if (holders.has(node_)) {
    tidings_.catch_ups.push_back(catch_up);
  } else {
    tidings_.add_forwarded(catch_up.bytes, tariff_.shares_site(node_));
  }
}

void Receiver::advance(const Tick& tick, const Holders& holders) {
  in_spell_ = holders.count() != 0;
  if (in_records_) in_records_->settle();
  if (in_time_) in_time_->advance(tick.at, holders, tidings_.catch_ups);
}

void Receiver::read_message(ByteReader& in, Format format, Forwarded& message) {
  message.node = node_;
  message.sum.reset();
  message.added.clear();
  message.leaving.clear();
  message.aged = 0;
  if (format == Format::sum) {
    message.sum = get_tally(in, feed_.ensemble());
    return;
  }
  const std::uint64_t head = format == Format::record ? 2 : in.get();
  get_records(in, feed_.inputs(), head / 2, node_, last_readings(), message.added);
  if (head % 2 == 0) return;
  expect(in_records_.has_value(), "records are said to leave a window in time");
  const std::uint64_t sent = in.get();
  if (run_.rules.max_age) message.aged = in.get_below(UINT32_MAX);
  std::vector<Decimal> last(last_readings(), last_readings() + feed_.inputs().fields.size());
  get_records(in, feed_.inputs(), sent, node_, last.data(), message.leaving);
}

// The dates count from the first message, so only the last one says how long ago each was written.
void Receiver::read_replay(ByteReader& in, CatchUp& catch_up) {
  std::vector<std::pair<std::uint64_t, Forwarded>> messages;
  std::uint64_t ticks = 0;
  while (true) {
    const std::uint64_t date = in.get();
    ticks += date / formats_in_date;
    expect(ticks < most_ticks, "a date is out of range");
    const auto format = static_cast<Format>(date % formats_in_date);
    if (format == Format::nothing) break;
    const std::size_t start = in.rest().size();
    read_message(in, format, messages.emplace_back(ticks, Forwarded()).second);
    catch_up.worth += start - in.rest().size() + tariff_.overhead(node_);
  }
  for (const auto& [written, message] : messages) deliver(message, ticks - written);
  catch_up.on_time = !messages.empty() && messages.back().first == ticks;
}

void Receiver::read_window(ByteReader& in) {
  Forwarded fresh;
  fresh.node = node_;
  get_records(in, feed_.inputs(), in.get(), node_, last_readings(), fresh.added);
  const std::uint64_t code = std::ssize(fresh.added) == feed_.longest_window().length ? 0 : in.get();
  const auto summed = static_cast<Summed>(code % summed_cases);
  if (summed == Summed::follows_from_drift) fresh.sum = get_tally(in, feed_.ensemble());
  in_records_->take_digest(fresh, code / summed_cases, summed);
}

void Receiver::read_digest_end(ByteReader& in, CatchUp& catch_up) {
  const std::uint64_t code = in.get();
  catch_up.worth = code / 2 * worth_unit;
  if (code % 2 == 0) return;
  while (const std::uint32_t field = in.get_below(feed_.inputs().fields.size() + 1)) {
    last_readings()[field - 1] = get_whole(in);
  }
}

void Receiver::deliver(const Forwarded& message, std::uint64_t ticks_ago) {
  if (in_records_) in_records_->take(message);
  if (in_time_) in_time_->take(message, ticks_ago);
}

}  // namespace cbmon::numeric
