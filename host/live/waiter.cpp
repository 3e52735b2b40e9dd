#include "host/live/waiter.hpp"

#include <poll.h>
#include <sys/inotify.h>

#include <array>
#include <filesystem>

#include "host/live/tail.hpp"

namespace cbmon {

Waiter::Waiter(const std::vector<std::string>& paths) {
  for (const std::string& path : paths) {
    if (!is_file(path)) continue;
    if (!changes_) changes_ = Descriptor(inotify_init1(IN_NONBLOCK | IN_CLOEXEC));
    std::error_code ignored;
    const std::filesystem::path file =
        std::filesystem::weakly_canonical(std::filesystem::absolute(path), ignored);
    inotify_add_watch(changes_.get(), file.parent_path().c_str(), IN_MODIFY | IN_MOVED_TO);
  }
}

bool Waiter::wait(const std::vector<int>& pipes, std::chrono::milliseconds time_out) {
  std::vector<pollfd> requests{{changes_.get(), POLLIN, 0}};
  for (const int pipe : pipes) requests.push_back({pipe, POLLIN, 0});
  if (poll(requests.data(), requests.size(), static_cast<int>(time_out.count())) <= 0) return false;
  std::array<char, 4096> events{};
  while (changes_ && read(changes_.get(), events.data(), events.size()) > 0) {
  }
  return true;
}

}  // namespace cbmon
