#include "host/generate/json_lines.hpp"

#include <fmt/format.h>

#include "host/output/json_string.hpp"
#include "host/output/spool.hpp"
#include "host/output/wording.hpp"

namespace cbmon {
namespace {

std::string quoted(std::string_view word) {
  std::string json;
  append_json_string(json, word);
  return json;
}

}  // namespace

void write_json_lines(Generator& generator, const Corpus& corpus, std::FILE* stream) {
  std::vector<std::string> escaped;
  escaped.reserve(corpus.words.size());
  for (const std::string& word : corpus.words) {
    const std::string json = quoted(word);
    escaped.push_back(json.substr(1, json.size() - 2) + ' ');
  }

  Records records;
  std::string text;
  std::string opening;
  Time opening_time = 0;
  for (generator.next(4096, records); !records.empty(); generator.next(4096, records)) {
    text.clear();
    for (std::size_t record = 0; record < records.size(); ++record) {
      if (opening.empty() || records.time[record] != opening_time) {
        opening_time = records.time[record];
        opening = fmt::format(R"({{"time":"{}","node":"n)", format_time(opening_time));
      }
      text += opening;
      text += fmt::format_int(records.node[record]).c_str();
      text += R"(","text":")";
      for (const std::uint32_t word : records.words_of(record)) text += escaped[word];
      if (text.back() == ' ') text.pop_back();
      text += "\"}\n";
    }
    write_all(stream, text);
  }
}

std::string list_bursts(const Generator& generator, const Corpus& corpus) {
  std::string lines;
  for (const Burst& burst : generator.bursts()) {
    lines += fmt::format(R"({{"a":{},"b":{},"from":"{}","to":"{}","first_record":{},"last_record":{}}})",
                         quoted(corpus.words[burst.a]), quoted(corpus.words[burst.b]),
                         format_time(generator.time_of(burst.first)),
                         format_time(generator.time_of(burst.last - 1)), burst.first + 1, burst.last);
    lines += '\n';
  }
  return lines;
}

}  // namespace cbmon
