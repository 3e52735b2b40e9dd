#include "host/output/progress.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/output/terminal.hpp"
#include "host/output/wording.hpp"

namespace cbmon {
namespace {

constexpr std::size_t bar_width = 20;
constexpr std::chrono::milliseconds redraw_period(200);
constexpr const char* erase_line = "\r\x1b[K";

}  // namespace

std::string progress_line(std::uint64_t done, std::uint64_t total, double seconds) {
  const std::string rate = format_bytes(static_cast<double>(done) / seconds) + "/s";
  if (total == 0 || done == 0)
    return fmt::format("{} read, {}", format_bytes(static_cast<double>(done)), rate);

  const double share = std::min(1.0, static_cast<double>(done) / static_cast<double>(total));
  const std::string bar(static_cast<std::size_t>(share * bar_width), '#');
  const long left = std::lround(seconds / share - seconds);
  return fmt::format("[{:.<{}}] {:3.0f}%  {}  {}:{:02} left", bar, bar_width, 100 * share, rate, left / 60,
                     left % 60);
}

ProgressBar::ProgressBar(std::FILE* stream) : stream_(stream), enabled_(is_smart_terminal(stream)) {}

void ProgressBar::update(std::uint64_t done, std::uint64_t total) {
  if (!enabled_ || Clock::now() - drawn_ < redraw_period) return;
  drawn_ = Clock::now();
  const std::chrono::duration<double> elapsed = drawn_ - start_;
  std::fputs((erase_line + progress_line(done, total, elapsed.count())).c_str(), stream_);
  shown_ = true;
}

void ProgressBar::erase() {
  if (shown_) std::fputs(erase_line, stream_);
  shown_ = false;
}

}  // namespace cbmon
