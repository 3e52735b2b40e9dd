#include "host/cluster/muster.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/output/wording.hpp"

namespace cbmon::cluster {

Muster::Muster(CoordinatorCore& core, Decisions& decisions, std::vector<Downlink*> links)
    : core_(core), decisions_(decisions), links_(std::move(links)), answers_(links_.size()) {
  for (Downlink* link : links_) link->cancel();
  call_all();
}

void Muster::call_all() {
  for (std::size_t site = 0; site < links_.size(); ++site) call(site, decisions_.last_tick);
}

void Muster::call(std::size_t site, Time until) {
  const EngineOptions& options = core_.options.engine;
  const Join join{options.protocol, options.shard.count, decisions_.last_tick, decisions_.durable(), until};
  if (!links_[site]->awaited()) ++awaited_;
  links_[site]->call(Kind::join, Purpose::control, core_.codec.encode(join));
}

void Muster::take_answer(std::size_t site, ByteSpan body) {
  answers_[site] = core_.codec.decode_joined(body);
  links_[site]->settle();
  if (--awaited_ == 0) conclude();
}

void Muster::conclude() {
  const Time floor = std::ranges::max(answers_, {}, &Joined::floor).floor;
  if (floor > decisions_.last_tick) {
    core_.notice(
        fmt::format("an earlier coordinator decided the ticks up to {}, and the sites have let their records "
                    "go; going on from there",
                    format_time(floor)));
    decisions_.last_tick = floor;
    return call_all();
  }

  const Time every = core_.rules.every.length;
  Time first = std::ranges::min(answers_, {}, &Joined::first).first;
  if (decisions_.last_tick != long_ago) first = std::min(first, decisions_.last_tick);
  const Time closed = std::ranges::min(answers_, {}, &Joined::closed).closed;
  if (closed < first) {  // a site may yet have an earlier record
    const Time until = first != never ? first : after(closed, every);
    for (std::size_t site = 0; site < links_.size(); ++site) {
      if (answers_[site].closed < until) call(site, until);
    }
    return;
  }
  first_tick_ = first;
  if (first == never) return;
  const Time earliest = std::ranges::min(answers_, {}, &Joined::origin).origin;
  decisions_.origin = std::min({decisions_.origin, earliest, first - every});
}

}  // namespace cbmon::cluster
