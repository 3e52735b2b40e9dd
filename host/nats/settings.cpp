#include "host/nats/settings.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "cbmon/error.hpp"
#include "host/output/json_string.hpp"

namespace cbmon {
namespace {

/// The library puts credentials into its JSON greeting as they are.
std::string json_escaped(const std::string& text) {
  std::string json;
  append_json_string(json, text);
  return json.substr(1, json.size() - 2);
}

/// The path, once it is known to be readable. It is not quoted, since it may be the secret itself.
const char* readable(const std::string& path, const char* option) {
  if (access(path.c_str(), R_OK) != 0)
    throw UsageError(fmt::format("cannot read the file of {}: {}", option, std::strerror(errno)));
  return path.c_str();
}

void set_credentials(natsOptions* settings, const BrokerAddress& address, const BrokerOptions& options) {
  const bool in_url = !address.user.empty();
  const std::string& user = in_url ? address.user : options.user;
  const std::string& password = address.password.empty() ? options.password : address.password;
  if (!password.empty()) {
    check_nats(natsOptions_SetUserInfo(settings, json_escaped(user).c_str(), json_escaped(password).c_str()));
  } else if (in_url || !options.token.empty()) {
    check_nats(natsOptions_SetToken(settings, json_escaped(in_url ? user : options.token).c_str()));
  }
  if (options.credentials_path.empty()) return;
  const char* file = readable(options.credentials_path, "--creds");
  check_nats(natsOptions_SetUserCredentialsFromFiles(settings, file, nullptr));
}

void set_tls(natsOptions* settings, const BrokerAddress& address, const BrokerOptions& options) {
  const auto load = [](natsStatus status) {
    if (status != NATS_OK) throw UsageError(nats_failure(status));
  };
  if (address.tls || !options.ca_path.empty() || !options.certificate_path.empty())
    check_nats(natsOptions_SetSecure(settings, true));
  if (!options.ca_path.empty())
    load(natsOptions_LoadCATrustedCertificates(settings, readable(options.ca_path, "--tls-ca")));
  if (options.certificate_path.empty()) return;
  const char* certificate = readable(options.certificate_path, "--tls-cert");
  const std::string& key = options.key_path.empty() ? options.certificate_path : options.key_path;
  load(natsOptions_LoadCertificatesChain(settings, certificate, readable(key, "--tls-key")));
}

}  // namespace

NatsSettings nats_settings(const BrokerAddress& address, const BrokerOptions& options) {
  natsOptions* created = nullptr;
  check_nats(natsOptions_Create(&created));
  NatsSettings settings(created);
  std::vector<const char*> servers;
  servers.reserve(address.servers.size());
  for (const std::string& server : address.servers) servers.push_back(server.c_str());
  check_nats(natsOptions_SetServers(created, servers.data(), static_cast<int>(servers.size())));
  set_credentials(created, address, options);
  set_tls(created, address, options);
  return settings;
}

std::string nats_failure(natsStatus status) {
  natsStatus last = NATS_OK;
  const char* detail = nats_GetLastError(&last);
  if (detail == nullptr || last != status) return natsStatus_GetText(status);
  // It starts with a place in the library's source: "(conn.c:2043): "
  const std::string_view text = detail;
  const std::size_t place_end = text.find("): ");
  return std::string(place_end == std::string_view::npos ? text : text.substr(place_end + 3));
}

void check_nats(natsStatus status) {
  if (status != NATS_OK) throw std::runtime_error("the NATS client failed: " + nats_failure(status));
}

}  // namespace cbmon
