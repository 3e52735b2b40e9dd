#include "host/delivery/alertmanager.hpp"

#include <fmt/core.h>
#include <httplib.h>

#include <atomic>
#include <condition_variable>
#include <nlohmann/json.hpp>
#include <regex>
#include <span>
#include <thread>

#include "cbmon/error.hpp"
#include "host/output/wording.hpp"

namespace cbmon {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Postings = std::span<const std::shared_ptr<const Posting>>;

constexpr auto repeat_every = 10s;
constexpr auto retry_after = 1s;
constexpr auto time_out = 3s;
constexpr std::size_t alerts_a_request = 500;
constexpr std::string_view api_path = "/api/v2/alerts";

struct Address {
  std::string origin;
  std::string path;
  std::string user;
  std::string password;
};

Address parse_url(const std::string& url) {
  const std::regex form(
      R"((https?://)(?:([^:@/]*):([^/]*)@)?((?:[\w.-]+|\[[\da-fA-F:]+\])(?::\d{1,5})?)(/\S*?)??/?)");
  std::smatch parts;
  if (!std::regex_match(url, parts, form))
    throw UsageError("--alertmanager takes a URL such as http://localhost:9093");
  std::string path = parts[5];
  if (!path.ends_with(api_path)) path += api_path;
  return {parts.str(1) + parts.str(4), path, parts[2], parts[3]};
}

/// The times are the machine's: an alert from a replay of old records would arrive already resolved.
nlohmann::json to_alert(const Posting& posting, Time now) {
  const nlohmann::json line = nlohmann::json::parse(posting.line);
  nlohmann::json labels = line["labels"];
  labels["alertname"] = line["alert"];
  nlohmann::json annotations = line.value("annotations", nlohmann::json::object());
  for (const char* key : {"value", "threshold", "since", "reason"}) {
    if (!line.contains(key) || line[key].is_null()) continue;
    annotations.emplace(key, line[key].is_string() ? line[key].get<std::string>() : line[key].dump());
  }
  const Time ends = posting.ended.value_or(now + AlertmanagerClient::patience);
  return {{"labels", labels},
          {"annotations", annotations},
          {"startsAt", format_time(std::min(posting.started, ends))},
          {"endsAt", format_time(ends)}};
}

}  // namespace

class AlertmanagerClient::Sender {
 public:
  Sender(const std::string& url, Board& board)
      : address_(parse_url(url)), board_(board), client_(address_.origin) {
    client_.set_connection_timeout(time_out);
    client_.set_read_timeout(time_out);
    client_.set_write_timeout(time_out);
    if (!address_.user.empty()) client_.set_basic_auth(address_.user, address_.password);
    thread_ = std::thread([this] { run(); });
  }

  ~Sender() {
    signal(stopping_);
    thread_.join();
  }

  void wake() { signal(news_); }

  std::atomic<std::uint64_t> failures = 0;

 private:
  void signal(std::atomic<bool>& flag) {
    const std::lock_guard lock(mutex_);
    flag = true;
    changed_.notify_one();
  }

  void run() {
    Clock::time_point repeat_at = Clock::now() + repeat_every;
    std::uint64_t sent = 0;
    for (bool last = false; !last;) {
      {
        std::unique_lock lock(mutex_);
        const auto until = failing_ ? Clock::now() + retry_after : repeat_at;
        changed_.wait_until(lock, until, [&] { return stopping_ || (news_ && !failing_); });
        news_ = false;
        last = stopping_;
      }
      if (Clock::now() >= repeat_at) {
        sent = 0;
        repeat_at = Clock::now() + repeat_every;
      }
      const Board::View view = board_.since(sent);
      // After a failure it may have restarted, and then knows nothing.
      sent = send(view.postings) ? view.revision : 0;
    }
  }

  bool send(Postings postings) {
    std::optional<Clock::time_point> give_up_at;
    while (!postings.empty()) {
      if (stopping_ && !give_up_at) give_up_at = Clock::now() + time_out;
      if (give_up_at && Clock::now() > *give_up_at) return false;
      const std::size_t count = std::min(postings.size(), alerts_a_request);
      if (!post(postings.first(count))) return false;
      postings = postings.subspan(count);
    }
    return true;
  }

  /// Returns false if it is worth another try.
  bool post(Postings postings) {
    nlohmann::json alerts = nlohmann::json::array();
    for (const auto& posting : postings) alerts.push_back(to_alert(*posting, time_now()));
    const httplib::Result reply = client_.Post(address_.path, alerts.dump(), "application/json");
    const bool accepted = reply && reply->status / 100 == 2;
    if (!accepted) ++failures;
    if (accepted == failing_) report(accepted, reply);
    failing_ = !accepted;
    // A 400 is about some of these alerts. The others were taken, and those that follow may be.
    return accepted || (reply && reply->status == 400);
  }

  void report(bool accepted, const httplib::Result& reply) const {
    if (accepted) return fmt::print(stderr, "note: Alertmanager at {} takes alerts again\n", address_.origin);
    const std::string cause =
        reply ? fmt::format("status {}, {}", reply->status, printable(reply->body.substr(0, 200)))
              : httplib::to_string(reply.error());
    fmt::print(stderr, "warning: cannot deliver to Alertmanager at {} ({}); will keep trying\n",
               address_.origin, cause);
  }

  Address address_;
  Board& board_;
  httplib::Client client_;
  bool failing_ = false;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::atomic<bool> news_ = false;
  std::atomic<bool> stopping_ = false;
  std::thread thread_;
};

AlertmanagerClient::AlertmanagerClient(const std::string& url, Board& board)
    : sender_(std::make_unique<Sender>(url, board)) {}

AlertmanagerClient::~AlertmanagerClient() = default;

void AlertmanagerClient::wake() { sender_->wake(); }

std::uint64_t AlertmanagerClient::failures() const { return sender_->failures; }

}  // namespace cbmon
