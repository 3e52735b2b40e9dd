// Any text as a rule's expression, `where` and lengths: it gives rules or a UsageError, and nothing else.

#include <cstddef>
#include <cstdint>
#include <string>

#include "cbmon/error.hpp"
#include "host/rules/load.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string text(reinterpret_cast<const char*>(data), size);
  // These would open whatever file the text names.
  if (text.find("pairs") != std::string::npos || text.find("terms") != std::string::npos) return 0;

  const auto attempt = [](const cbmon::InlineRules& typed) {
    try {
      cbmon::make_rules(typed);
    } catch (const cbmon::UsageError&) {
      return;
    }
  };
  attempt({{text}, {{"window", "1d"}, {"every", "1h"}}, {}, {}});
  attempt({{"mean(x) > 1"}, {{"window", "1d"}, {"every", "1h"}}, {{"where", text}}, {}});
  attempt({{"mean(x) > 1"}, {{"window", text}, {"every", text}}, {}, {}});
  return 0;
}
