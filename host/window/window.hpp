#pragma once

#include <memory>
#include <optional>

#include "host/rules/rules.hpp"
#include "host/window/pane_window.hpp"
#include "host/window/record_window.hpp"

namespace cbmon {

/// The nodes' windows of either kind, as what enters and what leaves at each tick.
class Window {
 public:
  /// `max_age` applies to a window in records, and `ends_before` to one in time.
  Window(Extent extent, std::optional<Time> max_age, Time ends_before = 0)
      : in_time_(extent.length, ends_before) {
    if (extent.in_records()) in_records_.emplace(extent.length, max_age);
  }

  /// `records` are the tick's, or a selection of them. They must last until the next tick.
  void advance(const Tick& tick, const std::shared_ptr<const Records>& records) {
    if (in_records_) return in_records_->advance(tick, *records);
    in_time_.advance(tick.at, records->empty() ? nullptr : records);
  }

  [[nodiscard]] const Records& added() const {
    return in_records_ ? in_records_->added() : or_none(in_time_.added());
  }
  [[nodiscard]] const Records& expired() const {
    return in_records_ ? in_records_->expired() : or_none(in_time_.expired());
  }
  [[nodiscard]] bool changed() const { return !added().empty() || !expired().empty(); }

  /// Calls `visit(records, record)` for all that the window holds.
  template <class Visit>
  void for_each_record(Visit visit) const {
    if (in_records_) return in_records_->for_each_record(visit);
    for (const auto& [leaves_at, pane] : in_time_.contents()) {
      for (std::size_t record = 0; record < pane->size(); ++record) visit(*pane, record);
    }
  }

  /// When the window may next change without new records.
  [[nodiscard]] Time next_event() const {
    return in_records_ ? in_records_->next_event() : in_time_.next_event();
  }

 private:
  [[nodiscard]] const Records& or_none(const Records* records) const {
    return records != nullptr ? *records : none_;
  }

  PaneWindow<Records> in_time_;
  std::optional<RecordWindow> in_records_;
  Records none_;
};

}  // namespace cbmon
