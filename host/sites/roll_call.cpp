#include "host/sites/roll_call.hpp"

#include <fmt/format.h>

#include "host/live/outlet.hpp"
#include "host/replay/ticks.hpp"

namespace cbmon {
namespace {

bool in_trouble(const SiteStatus& site) { return site.trouble != SiteStatus::Trouble::none; }

std::string trouble_of(const SiteStatus& site) {
  if (site.refusal != Refusal::none) return "it is refused: " + cause_of(site.refusal);
  if (site.trouble == SiteStatus::Trouble::silent) return "it does not answer";
  if (site.trouble == SiteStatus::Trouble::stalled) return "its input has stalled";
  return "its input is behind the others'";
}

}  // namespace

void RollCall::announce(const std::vector<SiteStatus>& sites, Time now, Announcer& announcer) const {
  for (const SiteStatus& site : sites) {
    const double unheard = in_seconds(now - site.heard_at);
    if (in_trouble(site)) {
      announcer.set_silent(site.name, true, unheard, trouble_of(site));
    } else if (site.heard_at > start_) {  // an alert from before a restart lasts until the site is back
      announcer.set_silent(site.name, false, unheard, "");
    }
  }
}

void RollCall::note_absent(const std::vector<SiteStatus>& sites, bool parting, Time now) {
  bool& noted = parting ? noted_end_ : noted_start_;
  if (noted) return;
  std::vector<std::string_view> absent;
  for (const SiteStatus& site : sites) {
    const bool missed = parting ? site.awaited : site.heard_at <= start_;
    if (missed && now >= site.heard_at + 5 * one_second) absent.emplace_back(site.name);
  }
  if (absent.empty()) return;
  noted = true;
  fmt::print(stderr, "note: {} for {}\n",
             parting ? "the last tick is decided; waiting up to a minute" : "waiting",
             fmt::join(absent, ", "));
}

std::vector<Metric> site_metrics(const std::vector<SiteStatus>& sites, Time now) {
  std::vector<Metric> metrics;
  const auto add = [&](const char* name, const char* help, const auto& value_of) {
    for (const SiteStatus& site : sites) {
      metrics.push_back(metric(name, help, value_of(site)));
      metrics.back().site = site.name;
    }
  };
  add("site_silent", "Whether the site is holding the ticks up.", in_trouble);
  add("site_unheard_seconds", "Since the site's last message.",
      [now](const SiteStatus& site) { return in_seconds(now - site.heard_at); });
  return metrics;
}

}  // namespace cbmon
