#include "host/engine/coordinator_half.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "host/engine/channels.hpp"
#include "host/engine/core.hpp"
#include "host/engine/lexicon.hpp"
#include "host/engine/node_news.hpp"
#include "host/engine/site_summary.hpp"

namespace cbmon {

class CoordinatorHalf::Parts {
 public:
  Parts(const RuleSet& rules, const EngineOptions& options, Time origin, std::vector<std::string> sites,
        AlertHandler sink, const std::optional<SavedAlerts>& saved)
      : summaries_(sites.size()),
        lexicon_(rules.schema),
        core_(rules, options, Role::coordinator),
        channels_(start(saved), core_.run().sites),
        out_(core_.run().sites),
        news_(rules, core_.run().sites, std::move(sites)),
        sink_(std::move(sink)),
        tick_{0, origin, 0, std::make_shared<Records>()} {}

  Round step(Time at, std::span<const Payload> messages) {
    if (messages.size() != summaries_.size()) throw std::invalid_argument("each site must have a message");
    Run& run = core_.run();
    run.clock.skip();
    read(messages);
    if (!run.answering) begin(at, messages);
    Round round;
    // Where no site has orders, there is no answer to wait for.
    do {
      core_.coordinate(tick_);
      round.orders = write();
      round.decided = std::ranges::none_of(core_.groups(), &Group::awaits_answers);
    } while (!round.decided && std::ranges::all_of(round.orders, &Payload::empty));
    run.answering = !round.decided;
    if (round.decided) core_.emit(sink_);
    return round;
  }

  [[nodiscard]] Time next_event() const { return core_.next_event(); }
  void resume(Time last) { core_.run().alerts.resume(core_.run().rules, last); }
  [[nodiscard]] SavedAlerts states() const { return lexicon_.save(core_.run().alerts.states()); }

  void take_summary(std::uint32_t site, ByteSpan summary) {
    summaries_.at(site) = read_summary(summary, core_.run().rules);
  }

  [[nodiscard]] EngineStats stats() const {
    EngineStats stats = own_;
    core_.add_stats(stats);
    stats.nodes = core_.run().sites.nodes();
    stats.heartbeats = stats.ticks * summaries_.size() - speakers_;
    stats.unseen_keywords.resize(core_.run().rules.schema.keywords.size());
    std::iota(stats.unseen_keywords.begin(), stats.unseen_keywords.end(), 0U);
    for (const std::optional<EngineStats>& summary : summaries_) {
      // A site that has given none may have seen any keyword and any value.
      add_summary(stats, summary.value_or(EngineStats{}));
    }
    return stats;
  }

 private:
  const Groups& start(const std::optional<SavedAlerts>& saved) {
    Run& run = core_.run();
    run.sites = SiteMap(static_cast<std::uint32_t>(summaries_.size()));
    run.spelling = [this](std::uint32_t id) { return lexicon_.spelling(id); };
    run.word_id = [this](std::string_view word) { return lexicon_.id_of(word); };
    return saved ? core_.start(lexicon_.restore(*saved)) : core_.start();
  }

  void begin(Time at, std::span<const Payload> reports) {
    own_.ticks += own_.ticks == 0 ? 1 : (at - tick_.at) / core_.run().rules.every.length;
    speakers_ += reports.size() - std::ranges::count_if(reports, &Payload::empty);
    tick_.at = at;
    tick_.nodes = core_.run().sites.nodes();
    core_.begin(tick_);
  }

  void read(std::span<const Payload> messages) {
    const auto read_news = [this](MessageSection& section) {
      expect(!core_.run().answering, "news of nodes in an answer");
      news_.read(section);
    };
    for (std::uint32_t site = 0; site < messages.size(); ++site) {
      count_message(own_, site, messages[site]);
      try {
        channels_.read(messages[site], site, read_news);
      } catch (MalformedMessage& error) {
        error.site = site;
        throw;
      }
    }
  }

  std::vector<Payload> write() {
    channels_.write(out_);
    std::vector<Payload> orders(summaries_.size());
    for (std::uint32_t site = 0; site < orders.size(); ++site) {
      orders[site] = out_.take(site);
      count_message(own_, site, orders[site]);
    }
    return orders;
  }

  std::vector<std::optional<EngineStats>> summaries_;  ///< of each site
  Lexicon lexicon_;
  EngineCore core_;
  Channels channels_;
  Outbox out_;
  NodeNewsReader news_;
  AlertHandler sink_;
  Tick tick_;
  EngineStats own_;             ///< those that are counted here
  std::uint64_t speakers_ = 0;  ///< reports that were not empty
};

CoordinatorHalf::CoordinatorHalf(const RuleSet& rules, const EngineOptions& options, Time origin,
                                 std::vector<std::string> sites, AlertHandler sink,
                                 const std::optional<SavedAlerts>& saved)
    : parts_(std::make_unique<Parts>(rules, options, origin, std::move(sites), std::move(sink), saved)) {}

CoordinatorHalf::~CoordinatorHalf() = default;

CoordinatorHalf::Round CoordinatorHalf::step(Time at, std::span<const Payload> messages) {
  return parts_->step(at, messages);
}

Time CoordinatorHalf::next_event() const { return parts_->next_event(); }

void CoordinatorHalf::resume(Time last) { parts_->resume(last); }

SavedAlerts CoordinatorHalf::states() const { return parts_->states(); }

void CoordinatorHalf::take_summary(std::uint32_t site, ByteSpan summary) {
  parts_->take_summary(site, summary);
}

EngineStats CoordinatorHalf::stats() const { return parts_->stats(); }

}  // namespace cbmon
