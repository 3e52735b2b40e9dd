#include "host/cluster/roll.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "cbmon/error.hpp"
#include "host/output/wording.hpp"
#include "host/replay/retention.hpp"

namespace cbmon::cluster {

Roll::Roll(CoordinatorCore& core, std::map<std::string, SavedSite> saved)
    : core_(core), saved_(std::move(saved)) {
  for (const std::string& name : core.options.sites) {
    if (saved_[name].retired) core.notice(fmt::format("site {} stays retired until it is added again", name));
  }
  for (const auto& [name, site] : saved_) {
    if (!site.retired) links_.try_emplace(name, core_, name);
  }
  if (links_.empty()) throw UsageError("the coordinator expects no site");
  renumber();
}

void Roll::add(const std::string& name) {
  if (!links_.try_emplace(name, core_, name).second)
    throw UsageError(fmt::format("site {} is already expected", name));
  saved_[name] = {};
  strangers_.erase(name);
  renumber();
}

void Roll::retire(const std::string& name) {
  const auto link = links_.find(name);
  if (link == links_.end()) throw UsageError(fmt::format("no site {} is expected", name));
  if (links_.size() == 1) throw UsageError(fmt::format("{} is the only site; add another first", name));
  link->second.turn_away(Refusal::retired);
  saved_[name].retired = true;
  links_.erase(link);
  renumber();
}

void Roll::renumber() {
  numbered_.clear();
  numbers_.clear();
  for (auto& [name, link] : links_) {
    numbers_.emplace(name, numbered_.size());
    numbered_.push_back(&link);
  }
}

std::optional<std::size_t> Roll::number_of(std::string_view name) const {
  const auto found = numbers_.find(name);
  return found == numbers_.end() ? std::nullopt : std::optional(found->second);
}

void Roll::turn_away(std::string_view name, const Part& part) {
  constexpr std::size_t most_strangers = 1000;
  const std::string site(name);
  const Refusal refusal = saved_.contains(site) ? Refusal::retired : Refusal::unexpected;
  ++core_.port.counters.refused;
  if (strangers_.size() < most_strangers && strangers_.insert(site).second)
    core_.notice(fmt::format("site {} is refused: {}", site, cause_of(refusal)));
  core_.send(site, {Kind::refusal, Purpose::control, part.from, 0}, encode(refusal));
}

void Roll::note_process(std::size_t site) {
  SavedSite& saved = saved_[numbered_[site]->name()];
  if (!std::exchange(saved.joined, true)) saved.lineage = numbered_[site]->lineage();
}

void Roll::note_joined(std::size_t site, const Joined& joined, Time from) {
  const Downlink& link = *numbered_[site];
  SavedSite& saved = saved_[link.name()];
  const bool lost_records =
      std::exchange(saved.lineage, link.lineage()) != link.lineage() && link.lineage() != 0;
  if (!lost_records) return;

  const Time gap_end = joined.began == long_ago ? from : joined.began;
  const Time until = after(gap_end, std::max(reach_of(core_.rules), core_.rules.max_age.value_or(0)));
  saved.incomplete_until = std::max(saved.incomplete_until, until);
  core_.notice(
      fmt::format("site {} has restarted without all of its records; windows may lack those before {}",
                  link.name(), format_time(gap_end)));
  if (core_.outputs.incomplete) core_.outputs.incomplete(link.name(), saved.incomplete_until);
}

}  // namespace cbmon::cluster
