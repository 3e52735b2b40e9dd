#include "host/cli/network.hpp"

#include <CLI/CLI.hpp>
#include <cstdlib>

#include "host/output/result_file.hpp"

namespace cbmon {

void add_channel_options(CLI::App& command, ChannelOptions& channel) {
  const auto add = [&](const char* name, std::string& value, const char* value_name, const char* help) {
    return command.add_option(name, value, help)->option_text(value_name)->group("NATS");
  };
  BrokerOptions& broker = channel.broker;
  add("--nats", broker.url, "URL", "The server, or $NATS_URL: nats://HOST:PORT, tls://HOST:PORT")
      ->envname("NATS_URL")
      ->required();
  add("--job", channel.job, "NAME", "Keeps this job apart from others on the server (default)");
  add("--creds", broker.credentials_path, "FILE", "A NATS credentials file, or $NATS_CREDS")
      ->envname("NATS_CREDS");
  add("--tls-ca", broker.ca_path, "FILE", "Use TLS, and trust the certificates in this file");
  CLI::Option* certificate =
      add("--tls-cert", broker.certificate_path, "FILE", "Use TLS, and show this certificate");
  add("--tls-key", broker.key_path, "FILE", "Its private key, if that is in a file of its own")
      ->needs(certificate);
  command.footer("$NATS_USER with $NATS_PASSWORD, or $NATS_TOKEN, keep credentials off the command line.");

  const auto take = [](const char* variable, std::string& value) {
    if (const char* text = std::getenv(variable)) value = text;
  };
  take("NATS_USER", broker.user);
  take("NATS_PASSWORD", broker.password);
  take("NATS_TOKEN", broker.token);
}

void report_peer(const std::string& summary, const PeerResult& result, const std::string& stats_path) {
  std::fputs((summary + summarize_network(result)).c_str(), stderr);
  if (!stats_path.empty()) write_result_file(stats_path, stats_json(result));
}

}  // namespace cbmon
