#pragma once

#include <stdexcept>

#include "cbmon/export.hpp"

namespace cbmon {

/// Bad options, rules or input: something the user can mend. The message gives the place, the cause and the
/// remedy. The program exits with status 2 for these, and with 1 for any other exception.
class CBMON_API UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace cbmon
