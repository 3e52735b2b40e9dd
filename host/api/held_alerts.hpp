#pragma once

#include <deque>
#include <string>

#include "cbmon/alert.hpp"

namespace cbmon {

/// Alerts that wait to be handed out, with their own copy of the keywords.
class HeldAlerts {
 public:
  void add(const Alert& alert) { held_.push_back({alert, std::string(alert.a), std::string(alert.b)}); }
  void discard() { held_.clear(); }

  void release(const AlertHandler& handler) {
    while (!held_.empty()) {
      Held held = std::move(held_.front());
      held_.pop_front();  // first, as the handler may push records and so come back here
      held.alert.a = held.a;
      held.alert.b = held.b;
      handler(held.alert);
    }
  }

 private:
  struct Held {
    Alert alert;
    std::string a;
    std::string b;
  };

  std::deque<Held> held_;
};

}  // namespace cbmon
