#pragma once

#include <nats/nats.h>

#include <memory>
#include <string>

#include "host/nats/address.hpp"
#include "host/nats/broker.hpp"

// Private to this folder, as it shows the client library.

namespace cbmon {

template <auto Destroy>
struct NatsDeleter {
  void operator()(auto* object) const { Destroy(object); }
};

using NatsSettings = std::unique_ptr<natsOptions, NatsDeleter<natsOptions_Destroy>>;

/// Where to connect, and with which credentials and certificates. Throws UsageError.
[[nodiscard]] NatsSettings nats_settings(const BrokerAddress& address, const BrokerOptions& options);

/// The cause of this thread's last failure in the library.
[[nodiscard]] std::string nats_failure(natsStatus status);
/// Throws std::runtime_error unless all is well.
void check_nats(natsStatus status);

}  // namespace cbmon
