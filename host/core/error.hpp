#pragma once

#include <stdexcept>

namespace cbmon {

/// A bad command, rules file or input file: something the user can mend (exit status 2).
/// The message gives the place, the cause and the remedy. Any other exception means exit status 1.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace cbmon
