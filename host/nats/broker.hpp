#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace cbmon {

struct BrokerOptions {
  std::string url;
  std::string user;
  std::string password;
  std::string token;
  std::string credentials_path;  ///< a `.creds` file, with a JWT and its seed
  std::string ca_path;
  std::string certificate_path;
  std::string key_path;
};

struct BrokerMessage {
  std::string subject;
  std::string payload;
};

/// Messages in both directions, and their payloads, which is how the server counts too.
struct BrokerCounts {
  std::uint64_t messages = 0;
  std::uint64_t bytes = 0;
  std::uint64_t connections = 0;
};

/// A connection to a NATS server, which it makes again whenever it is lost. For one thread. No credential
/// appears in what it prints or throws.
class Broker {
 public:
  /// `subject` is what to listen to. Throws UsageError for a bad URL or file.
  Broker(const BrokerOptions& options, const std::string& client_name, std::string subject);
  /// Sends what is still on its way.
  ~Broker();
  Broker(const Broker&) = delete;
  Broker& operator=(const Broker&) = delete;

  /// What has come since the last call. It also connects, so it has to be called often. Throws UsageError if
  /// the server refuses this client, or one of its subjects.
  std::vector<BrokerMessage> receive();
  /// Becomes readable when there is something to receive.
  [[nodiscard]] int descriptor() const;
  /// The message is lost if there is no connection.
  void publish(const std::string& subject, std::string_view payload);

  [[nodiscard]] bool connected() const;
  /// The limit of the server that was last connected to; 0 before the first.
  [[nodiscard]] std::size_t max_payload() const;
  [[nodiscard]] const BrokerCounts& counts() const;

 private:
  class Client;
  std::unique_ptr<Client> client_;
};

}  // namespace cbmon
