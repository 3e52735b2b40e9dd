#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

#include "cbmon/alert.hpp"
#include "cbmon/export.hpp"

namespace cbmon {

struct RuleSet;

/// Valid rules. Copies are cheap, and may be used on any thread.
class CBMON_API Rules {
 public:
  /// Reads a rules file, and the keyword lists that it names. Throws UsageError.
  [[nodiscard]] static Rules load(const std::filesystem::path& path);
  /// The same from text. Lists are looked for in `folder`.
  [[nodiscard]] static Rules parse(const std::string& yaml, const std::filesystem::path& folder = {});

  /// Lines for the user, if any: entries of keyword lists that were left out, and the like.
  [[nodiscard]] std::string notes() const;

  /// The name of the alert's rule.
  [[nodiscard]] const std::string& name(const Alert& alert) const;
  /// The alert as `cbmon run` prints it, with its labels and annotations, but without the line break.
  [[nodiscard]] std::string json(const Alert& alert) const;

  // For cbmon's own parts.
  explicit Rules(RuleSet set);
  [[nodiscard]] const RuleSet& set() const;

 private:
  struct Shared;
  std::shared_ptr<Shared> shared_;
};

}  // namespace cbmon
