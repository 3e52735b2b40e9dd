#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "host/cli/commands.hpp"
#include "host/cli/outline.hpp"
#include "host/output/spool.hpp"
#include "host/output/stats_json.hpp"

namespace cbmon {
namespace {

constexpr std::string_view page_start = R"(.TH CBMON 1 "" "cbmon {}" "User Commands"
.nh
.ad l
.SH NAME
cbmon \- exact threshold alerts on distributed streams
.SH SYNOPSIS
.B cbmon
.I COMMAND
.RI [ OPTION ...]
.RI [ INPUT ...]
.SH DESCRIPTION
.B cbmon
alerts the moment a statistic of a stream that is spread over many nodes crosses a threshold,
such as the correlation of two keywords over all sites' logs.
The alerts are exactly those of a central computation over all the records,
yet a node can stay silent for as long as its own data passes a local test.
.PP
Below, an option's default is in parentheses.
)";

constexpr std::string_view page_end = R"(.SH EXIT STATUS
.TP
0
Done.
.TP
1
A failure while running.
.TP
2
A bad command, rules file or input file.
.TP
3
Done, but some records were left out.
.SH EXAMPLES
Watch two words in a stream whose records have a time, a node and a text:
.PP
.EX
cbmon run \-e \(aqcorrelation("oil", "opec") > 0.4\(aq \e
    \-\-window 7d \-\-every 1h news.jsonl
.EE
.PP
Find the words that have just come to occur together:
.PP
.EX
cbmon trending news.jsonl
.EE
.SH SEE ALSO
Under the prefix that cbmon is installed in, such as /usr, the whole manual is in
.IR share/doc/cbmon ,
and example rules and streams are in
.IR share/cbmon .
)";

/// One line of text, such that its dashes and quotes can be pasted into a shell.
std::string roff_text(std::string_view text) {
  std::string escaped = text.starts_with('.') ? "\\&" : "";
  for (const char letter : text) {
    switch (letter) {
      case '\\':
        escaped += "\\e";
        break;
      case '-':
        escaped += "\\-";
        break;
      case '\'':
        escaped += "\\(aq";
        break;
      case '`':
        escaped += "\\(ga";
        break;
      default:
        escaped += letter;
    }
  }
  return escaped;
}

std::string roff_value(const OptionOutline& option) {
  return fmt::format("\\fI{}\\fR{}", roff_text(option.value),
                     option.names.empty() && option.repeats ? "..." : "");
}

std::string roff_option(const OptionOutline& option) {
  std::string tag;
  for (const std::string& name : option.names)
    tag += fmt::format("{}\\fB{}\\fR", tag.empty() ? "" : ", ", roff_text(name));
  if (!option.value.empty()) tag += (tag.empty() ? "" : " ") + roff_value(option);
  return fmt::format(".TP\n{}\n{}\n", tag, roff_text(option.help));
}

std::string roff_usage(const CommandOutline& command) {
  std::string required;
  std::string positional;
  for (const OptionOutline& option : command.options) {
    if (option.names.empty()) {
      positional += option.required ? ' ' + roff_value(option) : " [" + roff_value(option) + ']';
    } else if (option.required) {
      required += fmt::format(" \\fB{}\\fR {}", roff_text(option.names.back()), roff_value(option));
    }
  }
  return fmt::format("\\fBcbmon {}\\fR{} [\\fIOPTION\\fR...]{}\n", command.name, required, positional);
}

std::vector<std::string> headings_of(const CommandOutline& command) {
  std::vector<std::string> headings;
  for (const OptionOutline& option : command.options)
    if (std::ranges::count(headings, option.group) == 0) headings.push_back(option.group);
  return headings;
}

std::string roff_options_under(const CommandOutline& command, const std::string& heading) {
  std::string text;
  for (const OptionOutline& option : command.options)
    if (option.group == heading) text += roff_option(option);
  return text;
}

std::string roff_command(const CommandOutline& command, const CommandOutline& program) {
  std::string text =
      fmt::format(".SH cbmon {}\n{}.\n.PP\n{}", command.name, roff_text(command.help), roff_usage(command));
  for (const std::string& heading : headings_of(command)) {
    // Options that several commands share are described under the first.
    const std::string options = roff_options_under(command, heading);
    const CommandOutline& first = *std::ranges::find_if(program.commands, [&](const CommandOutline& other) {
      return roff_options_under(other, heading) == options;
    });
    text += fmt::format(".SS {}\n{}", roff_text(heading),
                        &first == &command ? options : fmt::format("As for \\fBcbmon {}\\fR.\n", first.name));
  }
  if (!command.footer.empty()) text += fmt::format(".PP\n{}\n", roff_text(command.footer));
  return text;
}

std::string man_page(const CommandOutline& program) {
  std::string page = fmt::format(page_start, program_version());
  for (const OptionOutline& option : program.options) page += roff_option(option);
  page += ".SH COMMANDS\n";
  for (const CommandOutline& command : program.commands)
    page += fmt::format(".TP 13\n.B {}\n{}\n", command.name, roff_text(command.help));
  for (const CommandOutline& command : program.commands) page += roff_command(command, program);
  return page += page_end;
}

}  // namespace

Command add_manual(CLI::App& program) {
  return {program.add_subcommand("manual", "Print the man page, in roff"), [&program] {
            write_all(stdout, man_page(outline_of(program)));
            return ExitStatus::done;
          }};
}

}  // namespace cbmon
