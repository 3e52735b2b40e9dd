#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cbmon {

/// NATS servers, and apart from them the credentials that were typed with them.
struct BrokerAddress {
  std::vector<std::string> servers;  ///< "HOST:PORT", safe to print
  bool tls = false;
  std::string user;  ///< a token, if there is no password
  std::string password;
};

/// Takes `[nats://|tls://][USER:PASSWORD@|TOKEN@]HOST[:PORT]`, or several with schemes and commas between
/// them. Throws UsageError, which quotes nothing.
[[nodiscard]] BrokerAddress parse_broker_address(const std::string& urls);

/// A message with the credentials of its URLs blanked. One that is typed in the wrong place gets quoted.
[[nodiscard]] std::string without_credentials(std::string_view message);

/// Any text as one token of a subject: each byte but ASCII letters, digits, `-` and `_` becomes `%XX`.
[[nodiscard]] std::string subject_token(std::string_view text);
/// Undoes `%XX`.
[[nodiscard]] std::string percent_decoded(std::string_view text);

}  // namespace cbmon
