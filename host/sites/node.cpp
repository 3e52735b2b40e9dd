#include "host/sites/node.hpp"

#include "host/live/signals.hpp"
#include "host/live/waiter.hpp"
#include "host/live/whole_files.hpp"
#include "host/sites/site_stream.hpp"

namespace cbmon {
namespace {

/// Answers the coordinators at least once, and until `done`. Throws Stopped.
void serve_until(Site& site, const std::function<bool()>& done) {
  Waiter waiter({});
  while (!asked_to_stop()) {
    const std::chrono::milliseconds pause = site.exchange();
    if (done()) return;
    waiter.wait({site.descriptor()}, pause);
  }
  throw Stopped();
}

/// The files are one step: a stop before their end saves nothing, and the next run reads them again.
void serve_whole_files(Site& site, const RuleSet& rules, const RunOptions& run) {
  SitePeer& peer = site.peer();
  ReaderOptions options = site.saves() ? resuming(run, site.inputs, peer.closed()) : reader_options(run);
  options.one_of_sites = true;
  options.sort_first = true;  // a tick that has been answered cannot be taken back
  options.progress = [&](std::uint64_t, std::uint64_t) { serve_until(site, [] { return true; }); };
  Reader reader(rules.schema, run.inputs, options);
  Vocabulary vocabulary{{[&](std::uint32_t id) { return reader.node_name(id); }},
                        {[&](std::uint32_t id) { return reader.word(id); }}};
  Time latest = long_ago;
  const auto add = [&](const Records& records) {
    site.add(records, vocabulary);
    latest = records.time.back();
    peer.close(latest);
    serve_until(site, [&] { return peer.wants_input(); });
  };
  reader.read(add, [] {});
  site.summary = reader.summary();
  peer.end();
  serve_until(site, [&] { return peer.finished(); });
  if (site.saves()) note_ends(run, site.summary, latest, site.inputs);
  site.save(true);
}

}  // namespace

PeerResult run_node(const RuleSet& rules, NodeJob job) {
  check_name(job.name, "site");
  job.run.reader.lone_node_name = job.name;
  const bool live = reads_stream(job.run, job.live) && (job.idle_after || is_live(rules, job.run, job.live));
  catch_signals();
  return timed_peer(job.run.threads, [&] {
    Site site(rules, job, live);
    try {
      if (live) {
        serve_stream(site, rules, job);
      } else {
        serve_whole_files(site, rules, job.run);
      }
    } catch (const Stopped&) {
      // The result says how far it came.
    }
    return site.result();
  });
}

}  // namespace cbmon
