#include "host/sites/channel.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <random>

#include "cbmon/error.hpp"
#include "host/nats/address.hpp"
#include "host/output/wording.hpp"
#include "host/replay/ticks.hpp"

namespace cbmon {
namespace {

std::string subject_start(const std::string& job, bool to_site) {
  check_name(job, "job");
  return fmt::format("cbmon.{}.{}.", subject_token(job), to_site ? "down" : "up");
}

}  // namespace

void check_name(const std::string& name, std::string_view what) {
  constexpr std::size_t longest = 255;
  if (name.empty() || name.size() > longest)
    throw UsageError(fmt::format("the name of a {} must have 1 to {} bytes", what, longest));
  if (printable(name) != name || name.find(',') != std::string::npos || name.front() == ' ' ||
      name.back() == ' ') {
    throw UsageError(fmt::format(
        "`{}` cannot name a {}: a name has no comma, no control character, and no space at either end",
        printable(name), what));
  }
}

Channel::Channel(const ChannelOptions& options, const std::optional<std::string>& site,
                 std::optional<Shard> shard)
    : in_(subject_start(options.job, site.has_value())),
      out_(subject_start(options.job, !site)),
      broker_(options.broker, site ? "cbmon node " + subject_token(*site) : "cbmon coordinator",
              fmt::format("{}{}.{}", in_, site ? subject_token(*site) : "*",
                          shard ? std::to_string(shard->index + 1) : "*")) {}

std::vector<Letter> Channel::receive() {
  std::vector<Letter> letters;
  for (BrokerMessage& message : broker_.receive()) {
    if (std::optional<Letter> letter = open(std::move(message))) {
      letters.push_back(std::move(*letter));
    } else {
      ++strays_;
    }
  }
  return letters;
}

std::optional<Letter> Channel::open(BrokerMessage message) const {
  if (!message.subject.starts_with(in_)) return std::nullopt;
  const std::string_view link = std::string_view(message.subject).substr(in_.size());
  const std::size_t dot = link.find('.');
  std::string site = percent_decoded(link.substr(0, dot));
  std::uint32_t shard = 0;
  std::from_chars(link.data() + (dot + 1), link.data() + link.size(), shard);
  // Permissions go by the subject, so a link must have only one spelling.
  if (shard < 1 || shard > max_shards || link != fmt::format("{}.{}", subject_token(site), shard))
    return std::nullopt;
  return Letter{std::move(site), shard - 1, std::move(message.payload)};
}

void Channel::send(const std::string& site, std::uint32_t shard, ByteSpan message) {
  broker_.publish(fmt::format("{}{}.{}", out_, subject_token(site), shard + 1),
                  {reinterpret_cast<const char*>(message.data()), message.size()});
}

std::size_t Channel::max_payload() const {
  const std::size_t limit = broker_.max_payload();
  if (limit == 0) return LinkOptions{}.max_payload;
  if (limit >= LinkOptions::least_payload) return limit;
  throw UsageError(fmt::format("the NATS server's max_payload is {} bytes, and must be at least {}", limit,
                               LinkOptions::least_payload));
}

std::string coordinator_command(Shard shard) {
  return shard.count == 1 ? "coordinator"
                          : fmt::format("coordinator --shard {}/{}", shard.index + 1, shard.count);
}

std::uint32_t random_mark() {
  std::random_device dice;
  return std::uniform_int_distribution<std::uint32_t>(1)(dice);
}

std::chrono::milliseconds pause_until(Time due) {
  const Time now = steady_now();
  const Time pause = std::clamp(due, now, now + one_second / 10) - now;
  return std::chrono::ceil<std::chrono::milliseconds>(std::chrono::nanoseconds(pause));
}

}  // namespace cbmon
