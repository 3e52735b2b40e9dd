#include "host/report/page.hpp"

#include <algorithm>
#include <filesystem>

#include "host/output/json_string.hpp"
#include "host/output/stats_json.hpp"
#include "host/text/unicode.hpp"

namespace cbmon {
namespace {

constexpr char page_text[] =
#include "page.inc"
    ;
constexpr std::string_view data_mark = "{{data}}";

// Without a "<", nothing in the JSON can end its script element. It occurs only in strings.
constexpr std::string_view escaped_less_than = "\\u003c";

/// The first few as a JSON array, and how many more there are.
std::string json_list(std::vector<std::string> texts) {
  constexpr std::size_t most = 20;
  if (texts.size() > most + 1) {
    texts[most] = "and " + std::to_string(texts.size() - most) + " more";
    texts.resize(most + 1);
  }
  std::string json = "[";
  for (const std::string& text : texts) {
    if (json.size() > 1) json += ',';
    append_json_string(json, shown_text(text));
  }
  return json + ']';
}

/// Reports are passed around, so they name no folders.
std::vector<std::string> file_names(std::vector<std::string> paths) {
  for (std::string& path : paths)
    path = path == "-" ? "standard input" : std::filesystem::path(path).filename().string();
  return paths;
}

}  // namespace

std::string report_page(std::string_view command, const std::vector<std::string>& inputs,
                        std::string_view figures, const std::vector<std::string>& notes) {
  std::string json = R"({"command":)";
  append_json_string(json, command);
  append_json_string(json.append(R"(,"version":)"), program_version());
  json.append(R"(,"inputs":)").append(json_list(file_names(inputs)));
  json.append(R"(,"notes":)").append(json_list(notes));
  json.append(R"(,"figures":)").append(figures).append("}");

  const std::string_view page(page_text, sizeof page_text - 1);
  const std::size_t mark = page.find(data_mark);
  std::string html(page.substr(0, mark));
  for (const char byte : json) {
    if (byte == '<') {
      html += escaped_less_than;
    } else {
      html += byte;
    }
  }
  return html.append(page.substr(mark + data_mark.size()));
}

std::size_t size_in_page(std::string_view json) {
  return json.size() + std::ranges::count(json, '<') * (escaped_less_than.size() - 1);
}

std::string shown_text(std::string_view text) { return excerpt(text, 300); }

}  // namespace cbmon
