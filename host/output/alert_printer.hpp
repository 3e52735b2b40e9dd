#pragma once

#include <cstdio>
#include <memory>

#include "host/output/alert_format.hpp"
#include "host/output/spool.hpp"

namespace cbmon {

/// Prints alerts once they are confirmed, and holds them until then in bounded memory.
class AlertPrinter {
 public:
  AlertPrinter(std::unique_ptr<AlertFormat> format, std::FILE* stream)
      : format_(std::move(format)), stream_(stream) {}

  void add(const Alert& alert) { held_.add(format_->line(alert)); }
  void discard() {
    format_->rest();
    held_.discard();
  }
  [[nodiscard]] bool holds_any() const { return !held_.empty(); }

  /// Throws as `write_all` does.
  void confirm() {
    held_.add(format_->rest());
    if (held_.empty()) return;
    if (!has_heading_) write_all(stream_, format_->heading());
    has_heading_ = true;
    held_.release(stream_);
  }

 private:
  std::unique_ptr<AlertFormat> format_;
  std::FILE* stream_;
  Spool held_;
  bool has_heading_ = false;
};

}  // namespace cbmon
