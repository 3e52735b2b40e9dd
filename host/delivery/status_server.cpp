#include "host/delivery/status_server.hpp"

#include <fmt/core.h>
#include <httplib.h>
#include <prometheus/metric_family.h>
#include <prometheus/text_serializer.h>

#include <atomic>
#include <regex>
#include <thread>

#include "cbmon/error.hpp"

namespace cbmon {
namespace {

using namespace std::chrono_literals;

constexpr auto stuck_after = 60s;

std::pair<std::string, int> host_and_port(const std::string& address) {
  const std::regex form(R"((?:(?:([\w.-]*)|\[([\da-fA-F:]+)\]):)?(\d{1,5}))");
  std::smatch parts;
  if (!std::regex_match(address, parts, form) || std::stoi(parts[3]) > 65535)
    throw UsageError("--listen takes a port, such as 9464, or a host and a port, such as 0.0.0.0:9464");
  const std::string host = parts.str(1) + parts.str(2);
  return {host.empty() ? "127.0.0.1" : host, std::stoi(parts[3])};
}

std::string exposition(const std::vector<Metric>& metrics) {
  std::vector<prometheus::MetricFamily> families;
  for (const Metric& metric : metrics) {
    prometheus::ClientMetric sample;
    sample.counter.value = sample.gauge.value = metric.value;
    const auto type =
        metric.name.ends_with("_total") ? prometheus::MetricType::Counter : prometheus::MetricType::Gauge;
    if (!metric.site.empty()) sample.label.push_back({"site", metric.site});
    if (families.empty() || families.back().name != metric.name)
      families.push_back({metric.name, metric.help, type, {}});
    families.back().metric.push_back(sample);
  }
  return prometheus::TextSerializer().Serialize(families);
}

std::string firing_alerts(Board& board) {
  std::string json;
  for (const auto& posting : board.since(0).postings) {
    if (!posting->ended) json.append(json.empty() ? "" : ",").append(posting->line);
  }
  return '[' + json + "]\n";
}

}  // namespace

class StatusServer::Listener {
 public:
  Listener(const std::string& address, Board& board) {
    add_routes(board);
    bind(address);
    thread_ = std::thread([this] {
      server_.listen_after_bind();
      ended_ = true;
    });
  }

  ~Listener() {
    // Before it runs, the server ignores `stop`.
    while (!server_.is_running() && !ended_) std::this_thread::yield();
    server_.stop();
    thread_.join();
  }

  void publish(std::vector<Metric> metrics) {
    const std::lock_guard lock(mutex_);
    metrics_ = std::move(metrics);
    published_ = std::chrono::steady_clock::now();
  }

 private:
  void add_routes(Board& board) {
    server_.Get("/metrics", [this](const httplib::Request&, httplib::Response& response) {
      const std::lock_guard lock(mutex_);
      response.set_content(exposition(metrics_), "text/plain; version=0.0.4; charset=utf-8");
    });
    server_.Get("/healthz", [this](const httplib::Request&, httplib::Response& response) {
      const std::lock_guard lock(mutex_);
      const bool stuck = std::chrono::steady_clock::now() - published_ > stuck_after;
      response.status = stuck ? 503 : 200;
      response.set_content(stuck ? "stuck\n" : "ok\n", "text/plain");
    });
    server_.Get("/alerts", [&board](const httplib::Request&, httplib::Response& response) {
      response.set_content(firing_alerts(board), "application/json");
    });
  }

  void bind(const std::string& address) {
    // The library's default, SO_REUSEPORT, would let two monitors share a port unnoticed.
    server_.set_socket_options([](socket_t socket) {
      const int yes = 1;
      setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    });
    server_.set_keep_alive_max_count(1);
    server_.set_keep_alive_timeout(1);
    server_.set_payload_max_length(0);
    auto [host, port] = host_and_port(address);
    if (port == 0) {
      port = server_.bind_to_any_port(host);
    } else if (!server_.bind_to_port(host, port)) {
      port = -1;
    }
    if (port < 0) {
      throw UsageError(fmt::format(
          "cannot listen on {}: the port is taken or reserved, or the host is not this machine", address));
    }
    fmt::print(stderr, "note: listening on {}:{}\n", host, port);
  }

  httplib::Server server_;
  std::mutex mutex_;
  std::vector<Metric> metrics_;
  std::chrono::steady_clock::time_point published_ = std::chrono::steady_clock::now();
  std::atomic<bool> ended_ = false;
  std::thread thread_;
};

StatusServer::StatusServer(const std::string& address, Board& board)
    : listener_(std::make_unique<Listener>(address, board)) {}

StatusServer::~StatusServer() = default;

void StatusServer::publish(std::vector<Metric> metrics) { listener_->publish(std::move(metrics)); }

}  // namespace cbmon
