#include "host/live/signals.hpp"

#include <atomic>
#include <csignal>

namespace cbmon {
namespace {

std::atomic<bool> stop = false;
std::atomic<bool> reload = false;

void note_signal(int number) { (number == SIGHUP ? reload : stop) = true; }

}  // namespace

void catch_signals() {
  struct sigaction action {};
  action.sa_handler = note_signal;
  action.sa_flags = SA_RESTART;
  sigaction(SIGHUP, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  action.sa_flags |= SA_RESETHAND;  // a second Ctrl-C ends a run whose output is blocked
  sigaction(SIGINT, &action, nullptr);
  std::signal(SIGXFSZ, SIG_IGN);  // a limit on file size is then reported as a full disk is
}

bool asked_to_stop() { return stop; }

bool take_reload_request() { return reload.exchange(false); }

}  // namespace cbmon
