#include "host/nats/broker.hpp"

#include <fmt/format.h>
#include <sys/eventfd.h>

#include <chrono>
#include <mutex>
#include <utility>

#include "cbmon/error.hpp"
#include "host/core/descriptor.hpp"
#include "host/nats/settings.hpp"
#include "host/output/wording.hpp"

namespace cbmon {
namespace {

constexpr std::chrono::milliseconds retry_every(100);

/// What the library's threads leave for ours.
class Mailbox {
 public:
  static void on_message(natsConnection*, natsSubscription*, natsMsg* message, void* mailbox) {
    const std::unique_ptr<natsMsg, NatsDeleter<natsMsg_Destroy>> owned(message);
    const auto size = static_cast<std::size_t>(natsMsg_GetDataLength(message));
    static_cast<Mailbox*>(mailbox)->add(
        {natsMsg_GetSubject(message), size == 0 ? "" : std::string(natsMsg_GetData(message), size)});
  }

  static void on_error(natsConnection* connection, natsSubscription*, natsStatus status, void* mailbox) {
    if (status != NATS_NOT_PERMITTED) return;
    const char* text = nullptr;
    natsConnection_GetLastError(connection, &text);
    Mailbox& box = *static_cast<Mailbox*>(mailbox);
    const std::lock_guard lock(box.mutex_);
    box.denial_ = text;
  }

  std::vector<BrokerMessage> take() {
    const std::lock_guard lock(mutex_);
    if (!denial_.empty())
      throw UsageError("the NATS server's permissions do not fit this name and job: " + denial_);
    eventfd_t rings = 0;
    if (!messages_.empty()) eventfd_read(bell_.get(), &rings);
    bytes_ = 0;
    return std::exchange(messages_, {});
  }

  [[nodiscard]] int descriptor() const { return bell_.get(); }

 private:
  void add(BrokerMessage message) {
    // While our thread is held up, as by blocked output, peers go on repeating themselves.
    constexpr std::size_t max_bytes = std::size_t{1} << 30;
    const std::lock_guard lock(mutex_);
    if (bytes_ > max_bytes) return;
    bytes_ += sizeof message + message.subject.size() + message.payload.size();
    if (messages_.empty()) eventfd_write(bell_.get(), 1);
    messages_.push_back(std::move(message));
  }

  std::mutex mutex_;
  Descriptor bell_{eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC)};
  std::vector<BrokerMessage> messages_;
  std::size_t bytes_ = 0;
  std::string denial_;
};

struct ConnectFailure {
  std::string cause;
  bool refusal = false;  ///< whether the server is there, and waiting would not help
};

ConnectFailure failure_to_connect(natsStatus status) {
  const std::string cause = printable(nats_failure(status));
  // Under TLS 1.3, the handshake seems to succeed even if the server refuses the client.
  if (cause.starts_with("Expected 'PONG'"))
    return {"it hung up on this client; it may want a certificate that it trusts, from --tls-cert", true};
  return {cause, status == NATS_CONNECTION_AUTH_FAILED || status == NATS_SSL_ERROR || status == NATS_ERR ||
                     status == NATS_SECURE_CONNECTION_WANTED || status == NATS_SECURE_CONNECTION_REQUIRED};
}

}  // namespace

class Broker::Client {
 public:
  Client(const BrokerOptions& options, const std::string& client_name, std::string subject)
      : subject_(std::move(subject)) {
    const BrokerAddress address = parse_broker_address(options.url);
    servers_ = fmt::format("{}", fmt::join(address.servers, ", "));
    settings_ = nats_settings(address, options);
    natsOptions* settings = settings_.get();
    check_nats(natsOptions_SetName(settings, client_name.c_str()));
    check_nats(natsOptions_SetErrorHandler(settings, Mailbox::on_error, &mailbox_));
    check_nats(natsOptions_SetSendAsap(settings, true));  // each message is waited for
    check_nats(natsOptions_SetMaxReconnect(settings, -1));
    check_nats(natsOptions_SetReconnectWait(settings, retry_every.count()));
    // So that a server that vanished without a word is given up in half a minute.
    constexpr std::int64_t ten_seconds = 10'000;
    check_nats(natsOptions_SetPingInterval(settings, ten_seconds));
    check_nats(natsOptions_SetWriteDeadline(settings, 3 * ten_seconds));
  }

  ~Client() {
    constexpr std::int64_t two_seconds = 2000;
    if (connected) natsConnection_FlushTimeout(connection_.get(), two_seconds);
    subscription_.reset();
    connection_.reset();
    settings_.reset();
    nats_CloseAndWait(two_seconds);  // its threads use the mailbox
    // If it is closed at the exit, the library frees a list of OpenSSL's, which OpenSSL 3 then frees again.
    nats_Open(-1);
  }

  std::vector<BrokerMessage> receive() {
    if (!connection_ || natsConnection_IsClosed(connection_.get())) connect();
    note_connection(connection_ && natsConnection_Status(connection_.get()) == NATS_CONN_STATUS_CONNECTED);
    std::vector<BrokerMessage> messages = mailbox_.take();
    for (const BrokerMessage& message : messages) count(message.payload);
    return messages;
  }

  void publish(const std::string& subject, std::string_view payload) {
    if (!connected) return;
    const auto size = static_cast<int>(payload.size());
    if (natsConnection_Publish(connection_.get(), subject.c_str(), payload.data(), size) == NATS_OK)
      count(payload);
  }

  [[nodiscard]] int descriptor() const { return mailbox_.descriptor(); }

  bool connected = false;
  std::size_t max_payload = 0;
  BrokerCounts counts;

 private:
  /// The library reconnects by itself, but its retries of the first connection would hide a refusal.
  void connect() {
    if (std::chrono::steady_clock::now() < next_attempt_) return;
    subscription_.reset();
    natsConnection* connection = nullptr;
    const natsStatus status = natsConnection_Connect(&connection, settings_.get());
    connection_.reset(connection);
    next_attempt_ = std::chrono::steady_clock::now() + retry_every;
    if (status != NATS_OK) return note_failure(status);
    refusals_ = 0;
    natsSubscription* subscription = nullptr;
    check_nats(natsConnection_Subscribe(&subscription, connection, subject_.c_str(), Mailbox::on_message,
                                        &mailbox_));
    subscription_.reset(subscription);
    check_nats(natsSubscription_SetPendingLimits(subscription, -1, -1));  // the mailbox has the limit
  }

  void note_failure(natsStatus status) {
    // A server that stops during the handshake looks like one refusal.
    constexpr int sure = 3;
    const auto [cause, refusal] = failure_to_connect(status);
    refusals_ = refusal ? refusals_ + 1 : 0;
    if (refusals_ == sure)
      throw UsageError(fmt::format("cannot use the NATS server at {}: {}", servers_, cause));
    if (refusals_ == 0 && !std::exchange(warned_, true))
      fmt::print(stderr, "note: waiting for the NATS server at {}: {}\n", servers_, cause);
  }

  void note_connection(bool now_connected) {
    if (now_connected) max_payload = natsConnection_GetMaxPayload(connection_.get());
    if (std::exchange(connected, now_connected) == now_connected) return;
    if (!connected) {
      fmt::print(stderr, "warning: lost the NATS server at {}; trying again\n", servers_);
    } else {
      ++counts.connections;
      if (warned_) fmt::print(stderr, "note: connected to the NATS server at {}\n", servers_);
    }
    warned_ = !connected;
  }

  void count(std::string_view payload) {
    ++counts.messages;
    counts.bytes += payload.size();
  }

  std::string subject_;
  std::string servers_;
  Mailbox mailbox_;
  NatsSettings settings_;
  std::unique_ptr<natsConnection, NatsDeleter<natsConnection_Destroy>> connection_;
  std::unique_ptr<natsSubscription, NatsDeleter<natsSubscription_Destroy>> subscription_;
  std::chrono::steady_clock::time_point next_attempt_;
  int refusals_ = 0;  ///< in a row
  bool warned_ = false;
};

Broker::Broker(const BrokerOptions& options, const std::string& client_name, std::string subject)
    : client_(std::make_unique<Client>(options, client_name, std::move(subject))) {}

Broker::~Broker() = default;

std::vector<BrokerMessage> Broker::receive() { return client_->receive(); }

int Broker::descriptor() const { return client_->descriptor(); }

void Broker::publish(const std::string& subject, std::string_view payload) {
  client_->publish(subject, payload);
}

bool Broker::connected() const { return client_->connected; }

std::size_t Broker::max_payload() const { return client_->max_payload; }

const BrokerCounts& Broker::counts() const { return client_->counts; }

}  // namespace cbmon
