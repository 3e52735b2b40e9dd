#include "host/nats/address.hpp"

#include <fmt/core.h>

#include <charconv>
#include <regex>

#include "cbmon/error.hpp"

namespace cbmon {
namespace {

void add_server(const std::string& url, BrokerAddress& address) {
  const std::regex form(
      R"((?:(nats|tls)://)?(?:([^:/]*)(?::(?!//)(.*))?@)?([\w.-]+|\[[\da-f:]+\])(?::(\d{1,5}))?/?)",
      std::regex::icase);
  std::smatch parts;
  if (!std::regex_match(url, parts, form) || (parts[5].matched && std::stoi(parts[5]) > 65535))
    throw UsageError("--nats takes a URL such as nats://localhost:4222 or tls://broker.example.org");
  address.tls = address.tls || parts.length(1) == 3;
  address.servers.push_back(fmt::format("{}:{}", parts.str(4), parts[5].matched ? parts.str(5) : "4222"));
  if (!parts[2].matched) return;
  address.user = percent_decoded(parts.str(2));
  address.password = percent_decoded(parts.str(3));
}

}  // namespace

BrokerAddress parse_broker_address(const std::string& urls) {
  constexpr std::size_t longest = 4096;  // std::regex takes stack for each character
  if (urls.empty() || urls.size() > longest)
    throw UsageError(fmt::format("--nats takes a URL of 1 to {} characters", longest));
  // A comma that no scheme follows may be part of a password.
  const std::regex comma(", *(?=(?:nats|tls)://)");
  BrokerAddress address;
  for (std::sregex_token_iterator url(urls.begin(), urls.end(), comma, -1), end; url != end; ++url)
    add_server(*url, address);
  return address;
}

std::string without_credentials(std::string_view message) {
  const std::size_t scheme_end = message.find("://");
  const std::size_t host = message.rfind('@');
  if (scheme_end == std::string_view::npos || host == std::string_view::npos || host < scheme_end)
    return std::string(message);
  return fmt::format("{}://***{}", message.substr(0, scheme_end), message.substr(host));
}

std::string subject_token(std::string_view text) {
  std::string token;
  for (const char byte : text) {
    const bool plain = (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') ||
                       (byte >= '0' && byte <= '9') || byte == '-' || byte == '_';
    token += plain ? std::string(1, byte) : fmt::format("%{:02X}", static_cast<unsigned char>(byte));
  }
  return token;
}

std::string percent_decoded(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    unsigned char byte = 0;
    const bool escape = text.size() >= 3 && text[0] == '%' &&
                        std::from_chars(text.data() + 1, text.data() + 3, byte, 16).ptr == text.data() + 3;
    plain += escape ? static_cast<char>(byte) : text[0];
    text.remove_prefix(escape ? 3 : 1);
  }
  return plain;
}

}  // namespace cbmon
