#include "host/rules/setting.hpp"

#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>

#include <algorithm>
#include <map>
#include <sstream>
#include <utility>

#include "cbmon/error.hpp"
#include "host/text/unicode.hpp"

namespace cbmon {
namespace {

/// yaml-cpp reads a comma outside any list as an endless series of empty documents, on which LoadAll would
/// use up all memory. In a dry run, that shows as two documents that start at the same place.
class StallDetector : public YAML::EventHandler {
 public:
  void run(const std::string& text) {
    std::istringstream stream(text);
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(*this)) {
    }
  }

 private:
  using Mark = const YAML::Mark&;
  using Text = const std::string&;

  void OnDocumentStart(Mark mark) override {
    if (std::exchange(last_start_, mark.pos) == mark.pos) throw YAML::ParserException(mark, "a stray comma");
  }
  void OnDocumentEnd() override {}
  void OnNull(Mark, YAML::anchor_t) override {}
  void OnAlias(Mark, YAML::anchor_t) override {}
  void OnScalar(Mark, Text, YAML::anchor_t, Text) override {}
  void OnSequenceStart(Mark, Text, YAML::anchor_t, YAML::EmitterStyle::value) override {}
  void OnSequenceEnd() override {}
  void OnMapStart(Mark, Text, YAML::anchor_t, YAML::EmitterStyle::value) override {}
  void OnMapEnd() override {}

  int last_start_ = -1;
};

}  // namespace

Setting::Setting(const YAML::Node& document, std::string file, std::string_view source)
    : node_(document), file_(std::move(file)), source_(source) {}

Setting::Setting(const Setting& parent, const YAML::Node& node, std::string key, const YAML::Mark& mark)
    : node_(node), file_(parent.file_), source_(parent.source_), key_(std::move(key)), line_(mark.line + 1) {}

const std::string& Setting::text() const {
  if (node_.IsNull()) refuse("the value is missing; give one, or remove the line");
  if (!node_.IsScalar()) refuse("expected one value; text that begins with { or [ goes in 'single quotes'");
  // YAML takes a leading `!` for a tag, and would drop it, turning a test into its opposite.
  const auto start = static_cast<std::size_t>(node_.Mark().pos);
  if (node_.Tag().starts_with('!') && start < source_.size() && source_[start] == '!') {
    refuse("a value that begins with ! goes in 'single quotes'");
  }
  if (!is_utf8(node_.Scalar())) refuse("the value is not valid UTF-8; save the file as UTF-8");
  return node_.Scalar();
}

std::vector<Setting> Setting::items() const {
  if (!node_.IsSequence()) return {*this};
  std::vector<Setting> items;
  for (const YAML::Node& item : node_) items.push_back(Setting(*this, item, key_, item.Mark()));
  return items;
}

std::vector<Setting> Setting::entries() const {
  if (!node_.IsMap() && !node_.IsNull())
    refuse("expected lines of `key: value`, with a space after the colon");
  std::vector<Setting> entries;
  std::map<std::string, int> first_lines;
  for (const auto& pair : node_) {
    const Setting entry(*this, pair.second, pair.first.Scalar(), pair.first.Mark());
    if (!is_utf8(entry.key_)) entry.refuse("the key is not valid UTF-8; save the file as UTF-8");
    const auto [first, is_new] = first_lines.emplace(entry.key_, entry.line_);
    if (!is_new) {
      entry.refuse(fmt::format(
          "this key was already given on line {}; keep one, or begin a new rule with `- `", first->second));
    }
    entries.push_back(entry);
  }
  return entries;
}

std::string Setting::spell(std::string_view key) const {
  if (!file_.empty()) return std::string(key);
  std::string option = fmt::format("--{}", key);
  std::ranges::replace(option, '_', '-');
  return option;
}

void Setting::refuse(std::string_view cause_and_remedy) const {
  std::string place = file_.empty() ? "" : fmt::format("{}:{}: ", file_, line_);
  if (!key_.empty() && key_ != "rules") place += spell(key_) + ": ";
  throw UsageError(fmt::format("{}{}", place, cause_and_remedy));
}

Section::Section(const Setting& map, const std::vector<std::string_view>& keys)
    : map_(map), entries_(map.entries()) {
  for (const Setting& entry : entries_) {
    if (std::ranges::find(keys, entry.key()) == keys.end()) {
      entry.refuse(fmt::format("there is no such key here; {}", suggest(entry.key(), keys)));
    }
  }
}

const Setting* Section::find(std::string_view key) const {
  const auto found = std::ranges::find(entries_, key, &Setting::key);
  return found == entries_.end() ? nullptr : &*found;
}

const Setting& Section::need(std::string_view key, std::string_view example) const {
  const Setting* setting = find(key);
  if (setting == nullptr)
    map_.refuse(fmt::format("`{}` is missing; add it with a value such as `{}`", map_.spell(key), example));
  return *setting;
}

Setting parse_yaml(const std::string& text, const std::string& file) {
  std::vector<YAML::Node> documents;
  try {
    StallDetector().run(text);
    for (const YAML::Node& document : YAML::LoadAll(text)) {
      if (!document.IsNull()) documents.push_back(document);
    }
  } catch (const YAML::Exception& error) {
    throw UsageError(fmt::format(
        "{}:{}: this is not valid YAML ({}); use plain spaces, no tabs, and put a value that begins with a "
        "quote or backquote, or contains `: `, in 'single quotes'",
        file, error.mark.line + 1, error.msg));
  }
  if (documents.empty())
    throw UsageError(fmt::format("{}: the file is empty; it needs `window`, `every` and `rules`", file));
  if (documents.size() > 1) {
    throw UsageError(fmt::format("{}:{}: a second YAML document begins here; put all rules in one", file,
                                 documents[1].Mark().line + 1));
  }
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";  // the parser's positions do not count it
  return {documents[0], file,
          std::string_view(text).substr(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0)};
}

}  // namespace cbmon
