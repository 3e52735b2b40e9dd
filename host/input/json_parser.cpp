#include "host/input/json_parser.hpp"

#include <fmt/core.h>
#include <simdjson.h>

#include <algorithm>
#include <map>
#include <optional>

#include "host/input/json_pattern.hpp"
#include "host/input/json_values.hpp"
#include "host/input/limits.hpp"
#include "host/input/strings.hpp"
#include "host/text/bytes.hpp"
#include "host/text/unicode.hpp"

namespace cbmon {
namespace {

namespace json = simdjson::ondemand;
using simdjson::error_code;
using simdjson::SUCCESS;

static_assert(simdjson::SIMDJSON_PADDING <= text_padding);

/// The keys that matter in an object.
struct Keys {
  struct Use {
    std::optional<std::size_t> field;
    std::unique_ptr<Keys> inner;  ///< where the key also leads to fields
  };
  struct Expected {
    std::string quoted;  ///< the key and its closing quote
    const Use* use = nullptr;
  };

  void add(std::string_view name, std::size_t field) {
    uses[std::string(name)].field = field;
    // Every dot may be a level or a part of a key, so a name with n dots has 2^n readings.
    constexpr std::ptrdiff_t max_dots_in_keys = 6;
    const bool first_dot_only = std::ranges::count(name, '.') > max_dots_in_keys;
    for (std::size_t dot = name.find('.'); dot != std::string_view::npos; dot = name.find('.', dot + 1)) {
      std::unique_ptr<Keys>& inner = uses[std::string(name.substr(0, dot))].inner;
      if (!inner) inner = std::make_unique<Keys>();
      inner->add(name.substr(dot + 1), field);
      if (first_dot_only) break;
    }
  }

  std::map<std::string, Use, std::less<>> uses;
  std::vector<Expected> expected;  ///< the last key at each position: records mostly repeat their order
};

class JsonParser final : public Parser {
 public:
  JsonParser(const Layout& layout, const Fields& fields)
      : by_lines_(layout.format == Layout::Format::json_lines), fields_(fields), lists_(fields.names.size()) {
    record_.cells.resize(fields.names.size());
    for (std::size_t field = 0; field < fields.names.size(); ++field) keys_.add(fields.names[field], field);
  }

  void start(std::string_view text) override {
    text_ = text;
    position_ = lines_ = 0;
  }

  const RawRecord* next() override {
    record_.problem.clear();
    if (match_pattern()) return &record_;
    const std::size_t start = position_;
    if (!(by_lines_ ? find_line() : find_value())) return nullptr;
    for (FieldText& cell : record_.cells) cell = {};
    const error_code error = read_record();
    if (error != SUCCESS && record_.problem.empty()) record_.problem = explain(error);

    // Learning from only some of the lines keeps the cost low where no pattern lasts.
    constexpr std::size_t misses_per_lesson = 32;
    if (by_lines_ && error == SUCCESS && record_.text.data() == text_.data() + start &&
        misses_++ % misses_per_lesson == 0) {
      pattern_.learn(text_.substr(start, position_ - 1 - start), record_.cells);
    }
    return &record_;
  }

  [[nodiscard]] std::size_t lines() const override { return lines_; }

 private:
  bool match_pattern() {
    if (position_ >= text_.size()) return false;
    const std::size_t size = pattern_.match(text_.substr(position_), record_.cells);
    if (size == 0) return false;
    record_.text = trim({text_.data() + position_, size});
    record_.line = lines_++;
    position_ += size + 1;
    return true;
  }

  bool find_line() {
    while (position_ < text_.size()) {
      const std::size_t end = std::min(text_.find('\n', position_), text_.size());
      record_.text = trim({text_.data() + position_, end - position_});
      record_.line = lines_++;
      position_ = end + 1;
      if (!record_.text.empty()) return true;
    }
    return false;
  }

  bool find_value() {
    record_.text = next_json_value(text_, position_);
    lines_ += std::count(text_.data() + position_, record_.text.data(), '\n');
    record_.line = lines_;
    lines_ += std::ranges::count(record_.text, '\n');
    position_ = record_.text.data() + record_.text.size() - text_.data();
    return !record_.text.empty();
  }

  [[nodiscard]] std::string explain(error_code error) const {
    if (error == simdjson::UTF8_ERROR) return std::string(not_utf8);
    if (error == simdjson::DEPTH_ERROR) return fmt::format("nested past the limit of {} levels", max_nesting);
    if (!record_.text.starts_with('{')) return "not a JSON object";
    if (error == simdjson::TRAILING_CONTENT) return "more follows the JSON object; write one a line";
    if (error == simdjson::UNESCAPED_CHARS) return "not valid JSON: a string holds a raw control character";
    if (error == simdjson::STRING_ERROR) return "not valid JSON: a string holds a bad escape";
    return record_.text.ends_with('}') ? "not valid JSON" : "not valid JSON: it does not end with }";
  }

  error_code read_record() {
    const std::string_view text = record_.text;
    json::document document;
    json::object object;
    if (const auto error = parser_.iterate(text, text.size() + text_padding).get(document)) return error;
    if (const auto error = document.get_object().get(object)) return error;
    if (const auto error = read_object(object, keys_, 1)) return error;
    const bool at_end = document.current_location().error() == simdjson::OUT_OF_BOUNDS;
    return at_end ? SUCCESS : simdjson::TRAILING_CONTENT;
  }

  error_code read_object(json::object& object, Keys& keys, int depth) {
    if (depth > max_nesting) return simdjson::DEPTH_ERROR;
    std::size_t position = 0;
    for (auto item : object) {
      json::field member;
      const Keys::Use* use = nullptr;
      if (const auto error = std::move(item).get(member)) return error;
      if (const auto error = find_use(member, keys, position++, use)) return error;
      if (use == nullptr) continue;
      if (const auto error = read_value(member.value(), *use, depth)) return error;
    }
    return SUCCESS;
  }

  error_code find_use(json::field& member, Keys& keys, std::size_t position, const Keys::Use*& use) const {
    constexpr std::size_t max_expected = 1024;
    position = std::min(position, max_expected);
    if (position == keys.expected.size()) keys.expected.emplace_back();
    Keys::Expected& expected = keys.expected[position];
    const std::string_view rest(member.key().raw(), record_.text.data() + record_.text.size());
    if (expected.quoted.empty() || !rest.starts_with(expected.quoted)) {
      std::string_view key;
      if (const auto error = member.unescaped_key().get(key)) return error;
      const auto found = keys.uses.find(key);
      expected.use = found == keys.uses.end() ? nullptr : &found->second;
      expected.quoted.clear();
      if (key.find_first_of("\"\\") == std::string_view::npos) expected.quoted.append(key) += '"';
    }
    use = expected.use;
    return SUCCESS;
  }

  error_code read_value(json::value& value, const Keys::Use& use, int depth) {
    const char first = value.raw_json_token()[0];
    if (first == '{' && use.inner) {
      json::object object;
      if (const auto error = value.get_object().get(object)) return error;
      return read_object(object, *use.inner, depth + 1);
    }
    if (!use.field) return SUCCESS;
    FieldText& cell = record_.cells[*use.field];
    if (first != '{' && first != '[') return read_scalar(value, cell);

    std::string& list = lists_[*use.field];
    list.clear();
    const error_code error = read_list(value, list, depth + 1);
    if (error == simdjson::INCORRECT_TYPE) {
      record_.problem =
          fmt::format("the field \"{0}\" holds an object; name a field inside it, as in \"{0}.name\"",
                      excerpt(fields_.names[*use.field]));
    }
    list.append(text_padding, ' ');
    cell = {{list.data(), list.size() - text_padding}, FieldText::Kind::list};
    return error;
  }

  error_code read_list(json::value& value, std::string& list, int depth) {
    if (depth > max_nesting) return simdjson::DEPTH_ERROR;
    json::array array;
    if (const auto error = value.get_array().get(array)) return error;
    for (auto result : array) {
      json::value item;
      if (const auto error = result.get(item)) return error;
      const char first = item.raw_json_token()[0];
      if (first == '{' || first == '[') {
        if (const auto error = read_list(item, list, depth + 1)) return error;
        continue;
      }
      FieldText cell;
      if (const auto error = read_scalar(item, cell)) return error;
      list.append(cell.text) += FieldText::item_end;
    }
    return SUCCESS;
  }

  static error_code read_scalar(json::value& value, FieldText& cell) {
    const std::string_view token = trim(value.raw_json_token());
    if (!token.starts_with('"')) return read_bare_json(token, cell) ? SUCCESS : simdjson::TAPE_ERROR;
    cell = {token.substr(1, token.size() - 2), FieldText::Kind::text};
    return token.find('\\') == std::string_view::npos ? SUCCESS : value.get_string().get(cell.text);
  }

  bool by_lines_;
  const Fields& fields_;
  Keys keys_;
  json::parser parser_;
  std::string_view text_;
  std::size_t position_ = 0;
  std::size_t lines_ = 0;
  JsonPattern pattern_;
  std::size_t misses_ = 0;
  RawRecord record_;
  std::vector<std::string> lists_;  ///< by field
};

void add_names(json::object object, const std::string& prefix, int depth, std::vector<std::string>& names) {
  constexpr std::size_t max_names = 300;
  constexpr int max_depth = 4;
  for (auto member : object) {
    std::string_view key;
    if (names.size() >= max_names || member.unescaped_key().get(key) != SUCCESS) return;
    const std::string name = prefix + std::string(key);
    json::object inner;
    if (depth < max_depth && member.value().get_object().get(inner) == SUCCESS) {
      add_names(inner, name + ".", depth + 1, names);
    } else if (std::ranges::find(names, name) == names.end()) {
      names.push_back(name);
    }
  }
}

}  // namespace

std::unique_ptr<Parser> make_json_parser(const Layout& layout, const Fields& fields) {
  return std::make_unique<JsonParser>(layout, fields);
}

void add_json_field_names(std::string_view record, std::vector<std::string>& names) {
  json::parser parser;
  json::document document;
  json::object object;
  if (parser.iterate(record, record.size() + text_padding).get(document) == SUCCESS &&
      document.get_object().get(object) == SUCCESS) {
    add_names(object, "", 1, names);
  }
}

}  // namespace cbmon
