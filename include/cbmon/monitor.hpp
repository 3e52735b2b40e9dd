#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string_view>

#include "cbmon/alert.hpp"
#include "cbmon/counts.hpp"
#include "cbmon/export.hpp"
#include "cbmon/options.hpp"
#include "cbmon/record_batch.hpp"
#include "cbmon/rules.hpp"

namespace cbmon {

/// Told of a record that is unreadable or too late, by its index in the batch.
using RejectHandler = std::function<void(std::size_t index, std::string_view cause)>;

/// Watches a stream that is pushed to it. One thread may use it at a time, and handlers run on that thread.
///
/// Its memory follows the windows, not the length of the stream. After any exception but those that `push`
/// and `finish` name, it must not be used again.
class CBMON_API Monitor {
 public:
  /// Throws UsageError for bad options, and std::runtime_error if the back end cannot be used.
  Monitor(Rules rules, AlertHandler on_alert, const Options& options = {});
  ~Monitor();
  Monitor(Monitor&& other) noexcept;
  Monitor& operator=(Monitor&& other) noexcept;

  /// Takes records in any order, and decides the ticks that the stream has passed by Options::lateness.
  ///
  /// Without `on_reject`, a record that is unreadable or too late is a UsageError, and none of the batch is
  /// taken. With it, the others are.
  void push(const RecordBatch& batch, const RejectHandler& on_reject = nullptr);

  /// Says that all records before this time have come, and decides the ticks up to it. This is how time
  /// passes in a quiet stream. It does nothing where ticks are counted in records.
  void advance_to(Timestamp time);

  /// Decides the remaining ticks, up to the one after the latest record. The stream then takes no more.
  /// After that it throws UsageError if no record had a field that the rules use, as when one is misspelt.
  void finish();

  [[nodiscard]] Counts counts() const;

 private:
  class Stream;
  std::unique_ptr<Stream> stream_;
};

}  // namespace cbmon
