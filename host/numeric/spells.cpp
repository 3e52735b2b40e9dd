#include "host/numeric/spells.hpp"

#include <algorithm>

namespace cbmon::numeric {
namespace {

// A spell must promise to last this many times as long as it takes to pay for itself.
constexpr double payback = 1.5;

}  // namespace

Spells::Spells(Run& run, const Feed& feed, Decider& decider)
    : run_(run),
      feed_(feed),
      decider_(decider),
      tariff_(run, feed),
      budget_(tariff_),
      outlooks_(decider.values().size()) {}

std::optional<SpellOrder> Spells::step(const Tick& tick, const Tidings& tidings) {
  book(tick, tidings);
  if (phase_ == Phase::silent) {
    if (spell_can_last(tick, tidings)) return std::nullopt;
    end_spell();
    return SpellOrder::resume;
  }
  expect(holders_.count() == 0, "a node did not answer a call");
  decide(tick);
  if (!worth_a_spell()) return std::nullopt;
  if (start_spell()) return SpellOrder::charters;
  wait_after(false);
  return std::nullopt;
}

void Spells::book(const Tick& tick, const Tidings& tidings) {
  budget_.add_nodes(tick.nodes - std::exchange(nodes_, tick.nodes));
  budget_.forwarded(tidings);
  for (const CatchUp& catch_up : tidings.catch_ups) {
    expect(holders_.has(catch_up.node), "a node caught up twice");
    budget_.caught_up(catch_up, calling());
    if (tariff_.is_last(catch_up, calling())) holders_.release(catch_up.node);
  }
  if (phase_ == Phase::silent) {
    ++ticks_;
  } else if (tidings.messages != 0) {
    const std::uint64_t headers = std::max<std::uint64_t>(tidings.headers, 1);
    const auto bytes =
        static_cast<double>(tidings.bytes + tidings.messages * section_tag_bytes + headers * header_bytes);
    tick_bytes_ = ticks_++ == 0 ? bytes : (3 * tick_bytes_ + bytes) / 4;
  }
}

void Spells::decide(const Tick& tick) {
  const bool resumed = std::exchange(phase_, Phase::forwarding) == Phase::calling;
  const std::size_t changes = run_.changes.size();
  decider_.decide(tick, resumed);
  for (std::size_t i = 0; i < outlooks_.size(); ++i) outlooks_[i].note(ticks_, decider_.values()[i]);
  if (!resumed) return;
  ++run_.work.syncs;
  if (run_.changes.size() == changes) ++run_.work.false_alarms;
  wait_after(budget_.savings() > savings_before_spell_);
}

bool Spells::worth_a_spell() const {
  if (ticks_ == 0 || ticks_ < next_attempt_ || !budget_.affords(charter_bytes_, nodes_)) return false;
  const std::uint32_t peers = tariff_.peers(nodes_);
  const double ticks_to_pay =
      payback * (Tariff::price(charter_bytes_, peers) + Tariff::price(0, peers)) / tick_bytes_;
  for (std::uint32_t i = 0; i < outlooks_.size(); ++i) {
    if (!outlooks_[i].calm(decider_.alerts().goal(i).bound, std::max(ticks_to_pay, 1.0), nodes_))
      return false;
  }
  return true;
}

bool Spells::start_spell() {
  charters_.clear();
  ByteCounter size;
  for (std::size_t view = 0; view < feed_.views().size(); ++view) {
    const auto [window, first, last] = feed_.views()[view];
    std::vector<Goal> goals;
    for (std::uint32_t condition = first; condition < last; ++condition)
      goals.push_back(decider_.alerts().goal(condition));
    charters_.push_back(
        Charter::draw_up(feed_.ensemble(), first, goals, decider_.relay().pool(view), lent_in_spell, nodes_));
    if (!charters_.back()) return false;
    Charter::put(size, charters_.back().get());
  }
  charter_bytes_ = size.bytes;
  if (!budget_.affords(size.bytes, nodes_)) return false;

  savings_before_spell_ = budget_.savings();
  run_.traffic.add_section_for_all(size.bytes);
  budget_.spent(size.bytes, tariff_.peers(nodes_));
  news_.assign(charters_.size(), {});
  holders_.enrol(nodes_);
  phase_ = Phase::silent;
  return true;
}

bool Spells::spell_can_last(const Tick& tick, const Tidings& tidings) {
  // A timer ends in an alert, which needs the true value.
  if (decider_.alerts().tracker().next_deadline() <= tick.at || 2 * holders_.count() <= nodes_) return false;
  for (std::size_t view = 0; view < charters_.size(); ++view) {
    const std::optional<Tally>& news = tidings.news[view];
    if (news && !(charters_[view]->phi_of_rest(news_[view] += *news, holders_.count()) < 0)) return false;
  }
  return true;
}

void Spells::end_spell() {
  phase_ = Phase::calling;
  if (run_.role == Role::joined) {
    for (const std::uint32_t node : holders_.list()) run_.traffic.add_section(node, 0);
    return budget_.spent(0, holders_.count());
  }
  // The header of an answer that several nodes share is booked here, with the call.
  for (const std::uint32_t site : holding_sites())
    budget_.spent(0, run_.sites.nodes_at(site).size() > 1 ? 2 : 1);
}

std::vector<std::uint32_t> Spells::holding_sites() const {
  std::vector<std::uint32_t> sites;
  for (const std::uint32_t node : holders_.list()) sites.push_back(run_.sites.place_of(node).site);
  sort_distinct(sites);
  return sites;
}

// Attempts cost time as well as bytes, so those that keep failing become rare.
void Spells::wait_after(bool success) {
  constexpr std::uint64_t most_patience = 1024;
  next_attempt_ = ticks_ + (success ? 0 : patience_);
  patience_ = success ? std::max<std::uint64_t>(patience_ / 2, 1) : std::min(2 * patience_, most_patience);
}

}  // namespace cbmon::numeric
