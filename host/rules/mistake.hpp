#pragma once

#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace cbmon {

/// Some bytes of a setting's value.
struct Place {
  std::size_t offset = 0;
  std::size_t length = 1;
};

/// A fault in one setting's value: its cause and remedy. Whoever knows the setting's file and line turns
/// it into a UsageError.
class Mistake : public std::runtime_error {
 public:
  explicit Mistake(const std::string& message) : std::runtime_error(message) {}
  Mistake(Place place, const std::string& message) : std::runtime_error(message), place_(place) {}

  /// The message and, if the fault has a place, the part of `value` around it with carets beneath.
  [[nodiscard]] std::string explain(std::string_view value) const;

 private:
  std::optional<Place> place_;
};

/// Returns `work()`, and gives `place` to a Mistake that it throws.
template <class Work>
auto at_place(Place place, Work work) {
  try {
    return work();
  } catch (const Mistake& mistake) {
    throw Mistake(place, mistake.what());
  }
}

/// "did you mean `x`?" if `typed` is close to one of the choices, and otherwise a list of them all.
std::string suggest(std::string_view typed, const std::vector<std::string_view>& choices);

}  // namespace cbmon
