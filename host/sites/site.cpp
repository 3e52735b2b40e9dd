#include "host/sites/site.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cbmon/error.hpp"
#include "host/live/outlet.hpp"
#include "host/live/tail.hpp"
#include "host/output/wording.hpp"
#include "host/replay/ticks.hpp"

namespace cbmon {

Site::Site(const RuleSet& rules, const NodeJob& job, bool live)
    : job_(job),
      live_(live),
      channel_(job.channel, job.name, job.shard),
      next_roll_call_(steady_now() + 5 * one_second) {
  if (!job.live.state_path.empty()) folder_.emplace(job.live.state_path, "node --name " + job.name);
  Snapshot saved;
  if (folder_) saved = folder_->load();
  inputs = std::move(saved.checkpoint.inputs);
  decided_before_ = saved.checkpoint.progress.decided;
  if (!job.live.listen_address.empty()) server_.emplace(job.live.listen_address, no_alerts_);

  // Without a state, nothing leads back to the files that a log has been rotated into.
  const bool can_read_again = !live || (saves() && std::ranges::all_of(job.run.inputs, is_file));
  write_ahead_ = saves() && !can_read_again;
  if (!can_read_again) lineage_ = saved.checkpoint.lineage != 0 ? saved.checkpoint.lineage : random_mark();

  SiteOptions options;
  options.name = job.name;
  options.engine = job.run.engine;
  options.link.incarnation = random_mark();
  options.protocol = job.protocol;
  options.shard = job.shard;
  options.lineage = lineage_;
  options.write_ahead = write_ahead_;
  peer_.emplace(rules, std::move(options), saved.checkpoint.progress, saved.history,
                [this](std::uint32_t shard, ByteSpan message) { channel_.send(job_.name, shard, message); });
}

void Site::add(const Records& records, Vocabulary& vocabulary) {
  summary.records += records.size();
  stragglers_ += std::ranges::count_if(records.time, [this](Time time) { return time < decided_before_; });
  peer_->add(records, vocabulary);
}

std::chrono::milliseconds Site::exchange() {
  const std::vector<Letter> letters = channel_.receive();
  peer_->set_max_payload(channel_.max_payload());
  for (const Letter& letter : letters) peer_->receive(letter.shard, letter.bytes(), steady_now());
  const Time now = steady_now();
  const Time due = peer_->poll(now);
  mind_refusal(now);
  note_absent(now);
  publish(now);
  return pause_until(due);
}

void Site::note_absent(Time now) {
  if (now < next_roll_call_ || !channel_.broker().connected()) return;
  next_roll_call_ = now + one_second;
  for (const auto& [shard, heard_at] : peer_->awaited()) {
    // A site greets a coordinator that has been quiet for half of this, and a live one answers.
    const bool absent = now >= after(heard_at, LinkOptions{}.silent_after);
    const std::string who = fmt::format("the {} of the job {}", coordinator_command(shard), job_.channel.job);
    if (!absent) {
      if (absent_shards_.erase(shard.index) != 0) fmt::print(stderr, "note: {} is here\n", who);
    } else if (absent_shards_.insert(shard.index).second) {
      if (heard_at == long_ago) {
        fmt::print(stderr, "note: waiting for {}; if its run is over, stop this site\n", who);
      } else {
        fmt::print(stderr, "warning: {} has been silent for a minute; waiting for it\n", who);
      }
    }
  }
}

void Site::mind_refusal(Time now) {
  const Refusal refusal = peer_->refusal();
  const bool is_new = std::exchange(refusal_, refusal) != refusal;
  if (refusal == Refusal::none) return;
  if (is_new) refused_at_ = now;
  const std::string text = fmt::format("the site {} is refused: {}", job_.name, cause_of(refusal));
  if (live_ &&
      (refusal == Refusal::unexpected || refusal == Refusal::retired || refusal == Refusal::failed)) {
    const char* what = refusal == Refusal::failed ? "for another" : "to be added";
    if (is_new) fmt::print(stderr, "warning: {}; waiting {}\n", text, what);
    return;
  }
  // A twin may be a process that is just being stopped.
  if (refusal != Refusal::twin || now - refused_at_ > 5 * one_second) throw UsageError(text);
}

void Site::publish(Time now) {
  if (!server_ || now < next_publication_) return;
  next_publication_ = now + one_second / 10;
  std::vector<Metric> metrics = input_metrics(summary);
  add_network_metrics(channel_, peer_->counters(), metrics);
  server_->publish(std::move(metrics));
}

void Site::save(bool last) {
  if (!folder_) return;
  Checkpoint checkpoint;
  checkpoint.progress = peer_->progress();
  checkpoint.inputs = inputs;
  checkpoint.lineage = last ? lineage_ : 0;
  folder_->save(checkpoint, peer_->history());
  peer_->saved();
}

PeerResult Site::result() const {
  PeerResult result = network_result(channel_, peer_->counters());
  result.run.engine = peer_->stats();
  result.run.engine.records = summary.records;
  result.run.input = summary;
  if (stragglers_ > 0) {
    result.run.input.notes.push_back(
        fmt::format("{} came after the ticks up to {} were decided; only later ticks saw them",
                    count_of(stragglers_, "record"), format_time(decided_before_)));
  }
  result.run.nodes_dealt = job_.run.engine.deal_nodes != 0;
  return result;
}

}  // namespace cbmon
