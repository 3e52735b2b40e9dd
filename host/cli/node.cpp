#include "host/sites/node.hpp"

#include <CLI/CLI.hpp>
#include <memory>

#include "host/cli/live.hpp"
#include "host/cli/network.hpp"
#include "host/output/result_file.hpp"
#include "host/output/summary.hpp"

namespace cbmon {
namespace {

struct NodeArguments {
  RulesOptions rules;
  NodeJob job;
  std::string stats_path;
};

ExitStatus be_node(const NodeArguments& arguments) {
  const RuleSet rules = arguments.rules.load();
  const RunOptions& run = arguments.job.run;
  check_result_files({arguments.stats_path, run.reader.rejects_path}, run.inputs, rules);
  const PeerResult result = run_node(rules, arguments.job);
  report_peer(summarize_site(rules, result.run), result, arguments.stats_path);
  return live_status(result.run.input);
}

}  // namespace

Command add_node(CLI::App& program) {
  CLI::App& command =
      *program.add_subcommand("node", "Be one site: read its stream, and answer a coordinator over NATS");
  const auto arguments = std::make_shared<NodeArguments>();
  NodeJob& job = arguments->job;
  command.add_option("--name", job.name, "This site, as the coordinator expects it")
      ->option_text("NAME")
      ->required();
  arguments->rules.add_to(command);
  add_inputs(command, job.run.inputs);
  add_machine_options(command, job.run);
  add_protocol_option(command, job.run.engine.protocol)
      ->description("Refuse a coordinator that uses another");
  add_shard_option(command, job.run.engine.shard)->description("Serve only this shard's coordinator (all)");
  add_stats_option(command, arguments->stats_path);
  add_rejects_option(command, job.run.reader.rejects_path);
  add_channel_options(command, job.channel);
  add_live_input_options(command, job.live);
  add_duration_option(command, "--idle-after", job.idle_after,
                      "After this long without a record, close ticks by the clock");
  add_service_options(command, job.live);
  return {&command, [&command, &job, arguments] {
            if (command.count("--protocol") != 0) job.protocol = job.run.engine.protocol;
            if (command.count("--shard") != 0) job.shard = job.run.engine.shard;
            return be_node(*arguments);
          }};
}

}  // namespace cbmon
