#include "host/rules/keyword_pairs.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cbmon {
namespace {

const std::string& file_name(const Syntax& syntax) {
  if (syntax.kind != Syntax::Kind::string) {
    throw Mistake(syntax.place, R"(expected a file's name in quotes here, such as "keywords.txt")");
  }
  return syntax.text;
}

PairSet compile_one_pair(const Syntax& first, const Syntax& second, Names names) {
  PairSet set;
  set.keywords = {compile_keyword(first, names), compile_keyword(second, names)};
  set.pairs = {{0, 1}};
  if (set.keywords[0].id == set.keywords[1].id) {
    throw Mistake(second.place, "this is the same keyword twice, whose correlation is always 1; name two");
  }
  return set;
}

PairSet compile_all_pairs(const Syntax& call, Names names) {
  PairSet set;
  if (call.args.empty()) {
    set.kind = PairSet::Kind::all_words;
    names.schema.need_every_word();
    return set;
  }
  set.kind = PairSet::Kind::all_listed;
  set.keywords = compile_keyword_file(call.args[0], names);
  if (set.keywords.size() < 2) {
    throw Mistake(call.args[0].place, "this file has one keyword; `all_pairs` needs two or more, one a line");
  }
  return set;
}

}  // namespace

Keyword compile_keyword(const Syntax& syntax, Names names) {
  if (syntax.kind != Syntax::Kind::string) {
    throw Mistake(syntax.place, R"(expected a keyword in quotes here, such as "oil")");
  }
  return {at_place(syntax.place, [&] { return names.schema.keyword(syntax.text); }), syntax.text};
}

std::vector<Keyword> compile_keyword_file(const Syntax& syntax, Names names) {
  const std::string& name = file_name(syntax);
  return at_place(syntax.place, [&] { return names.lists.read_keywords(name); });
}

bool is_keyword_correlation(const Syntax& syntax) {
  if (!syntax.is_call("correlation")) return false;
  // A lone call can only be meant as a list of pairs, even if it is misspelt.
  if (syntax.args.size() == 1 && syntax.args[0].kind == Syntax::Kind::call) return true;
  return std::ranges::any_of(syntax.args, [](const Syntax& arg) { return arg.kind == Syntax::Kind::string; });
}

PairSet compile_pairs(const Syntax& correlation, Names names) {
  const std::vector<Syntax>& args = correlation.args;
  if (args.size() == 2) return compile_one_pair(args[0], args[1], names);
  if (args.size() != 1 || args[0].kind != Syntax::Kind::call) {
    throw Mistake(correlation.place,
                  R"(`correlation` takes two keywords, pairs("file"), all_pairs("file") or all_pairs())");
  }
  const Syntax& call = args[0];
  if (call.text != "pairs" && call.text != "all_pairs") {
    throw Mistake(call.place, fmt::format("`{}` is not a list of pairs; {}", call.text,
                                          suggest(call.text, {"pairs", "all_pairs"})));
  }
  if (call.text == "all_pairs" && call.args.size() <= 1) return compile_all_pairs(call, names);
  if (call.args.size() != 1)
    throw Mistake(call.place, fmt::format("`{}` takes the name of one file", call.text));
  const std::string& name = file_name(call.args[0]);
  return at_place(call.args[0].place, [&] { return names.lists.read_pairs(name); });
}

}  // namespace cbmon
