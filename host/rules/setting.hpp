#pragma once

#include <yaml-cpp/yaml.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/rules/mistake.hpp"

namespace cbmon {

/// A YAML value that knows where it was typed, so that it can be refused with a UsageError that says so.
class Setting {
 public:
  /// A whole document. `file` is empty for one that was put together from a command line.
  /// `source` is the text that it was parsed from, and must outlive the settings.
  Setting(const YAML::Node& document, std::string file, std::string_view source = {});

  [[nodiscard]] const std::string& key() const { return key_; }

  /// The value of a scalar.
  [[nodiscard]] const std::string& text() const;
  /// Returns `parser(text())`, and refuses the setting if that throws a Mistake.
  template <class Parser>
  auto parse(Parser parser) const {
    try {
      return parser(text());
    } catch (const Mistake& mistake) {
      refuse(mistake.explain(text()));
    }
  }
  /// The items of a list. Any other value is a list of one.
  [[nodiscard]] std::vector<Setting> items() const;
  /// The entries of a map, whose keys are distinct.
  [[nodiscard]] std::vector<Setting> entries() const;
  /// Whether nothing, or YAML's null, was typed.
  [[nodiscard]] bool is_null() const { return node_.IsNull(); }

  /// How the user spells `key`: as it is in a file, or as an option.
  [[nodiscard]] std::string spell(std::string_view key) const;
  [[noreturn]] void refuse(std::string_view cause_and_remedy) const;

 private:
  Setting(const Setting& parent, const YAML::Node& node, std::string key, const YAML::Mark& mark);

  YAML::Node node_;
  std::string file_;
  std::string_view source_;
  std::string key_;
  int line_ = 1;
};

/// A map with known keys.
class Section {
 public:
  /// Refuses any other key.
  Section(const Setting& map, const std::vector<std::string_view>& keys);

  /// Null if the key is absent.
  [[nodiscard]] const Setting* find(std::string_view key) const;
  /// Refuses the map if the key is absent; `example` is a value for the remedy.
  [[nodiscard]] const Setting& need(std::string_view key, std::string_view example) const;

 private:
  Setting map_;
  std::vector<Setting> entries_;
};

/// Parses one YAML document, whose text must outlive the result. Throws UsageError.
Setting parse_yaml(const std::string& text, const std::string& file);

}  // namespace cbmon
