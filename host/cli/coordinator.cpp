#include "host/sites/coordinator.hpp"

#include <CLI/CLI.hpp>
#include <memory>

#include "cbmon/error.hpp"
#include "host/cli/live.hpp"
#include "host/cli/network.hpp"
#include "host/input/lists.hpp"
#include "host/input/strings.hpp"
#include "host/output/result_file.hpp"
#include "host/output/summary.hpp"

namespace cbmon {
namespace {

struct CoordinatorArguments {
  RulesOptions rules;
  CoordinatorJob job;
  std::vector<std::string> sites;
  std::string sites_path;
  std::string stats_path;
  std::string format;
};

std::set<std::string> expected_sites(const CoordinatorArguments& arguments) {
  std::vector<std::string> names = arguments.sites;
  if (!arguments.sites_path.empty()) {
    for (const ListRow& row : read_lines(arguments.sites_path)) names.push_back(row.cells[0]);
  }
  std::set<std::string> sites;
  for (const std::string& typed : names) {
    const std::string name(trim(typed));
    check_name(name, "site");
    if (!sites.insert(name).second) throw UsageError("the site " + name + " is expected twice");
  }
  if (sites.empty())
    throw UsageError("no site is expected; name some with --expect, or in the file of --expect-file");
  return sites;
}

ExitStatus be_coordinator(CoordinatorArguments& arguments) {
  const RuleSet rules = arguments.rules.load();
  check_result_files({arguments.stats_path}, {arguments.sites_path}, rules);
  CoordinatorJob& job = arguments.job;
  job.live.style = style_of(arguments.format);
  job.load_sites = [&arguments] { return expected_sites(arguments); };
  const PeerResult result = run_coordinator(rules, job);
  report_peer(summarize_coordinator(rules, result.run), result, arguments.stats_path);
  return ExitStatus::done;
}

}  // namespace

Command add_coordinator(CLI::App& program) {
  CLI::App& command =
      *program.add_subcommand("coordinator", "Decide and print the alerts of several sites, over NATS");
  const auto arguments = std::make_shared<CoordinatorArguments>();
  CoordinatorJob& job = arguments->job;
  as_list(command.add_option("--expect", arguments->sites, "The sites, without which no tick is decided"));
  command.add_option("--expect-file", arguments->sites_path, "The same, one a line; SIGHUP reads it again")
      ->option_text("FILE");
  arguments->rules.add_to(command);
  add_protocol_option(command, job.engine.protocol);
  add_shard_option(command, job.engine.shard);
  add_threads_option(command, job.threads);
  add_format_option(command, arguments->format, {"table"});
  add_stats_option(command, arguments->stats_path);
  add_channel_options(command, job.channel);
  add_duration_option(command, "--stall-after", job.live.stall_after,
                      "Alert if a site is silent this long (1m)");
  add_service_options(command, job.live);
  add_alertmanager_option(command, job.live);
  return {&command, [arguments] { return be_coordinator(*arguments); }};
}

}  // namespace cbmon
