#include <gmock/gmock.h>

#include "tests/cli/shell.hpp"

namespace cbmon {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Keywords : public Shell {
  void SetUp() override {
    write("log.csv", "text\nThe oil oil oil\nthe OPEC\n\"the, opec don't\"\nzinc émeu\n");
  }
};

TEST_F(Keywords, RanksByRecordsAndThenByCodePoints) {
  EXPECT_EQ(output_of("cbmon keywords --top 99 log.csv"), "the\nopec\ndon\noil\nt\nzinc\némeu");
  EXPECT_EQ(output_of("cbmon keywords --top 2 --skip 1 --counts - <log.csv"), "opec\t2\ndon\t1");
  EXPECT_EQ(output_of("cbmon keywords --top 2 --skip 99 log.csv"), "");
}

TEST_F(Keywords, LeavesOutStopWordsBeforeItSkips) {
  write("stop.txt", "\xEF\xBB\xBFTHE\r\n# oil is wanted\r\n\r\n don't \r\n");
  EXPECT_EQ(output_of("cbmon keywords --top 2 --skip 1 --stop-words stop.txt log.csv"), "oil\nzinc");
  EXPECT_EQ(run("cbmon keywords --top 2 --stop-words absent.txt log.csv").status, 2);
}

TEST_F(Keywords, MakesAListForRules) {
  output_of("cbmon keywords --top 4 log.csv >words.txt");
  EXPECT_THAT(
      output_of(R"(cbmon check -e 'correlation(all_pairs("words.txt")) > 0.5' --window 1d --every 1d)"),
      HasSubstr("6 conditions"));
}

class Trending : public Shell {
 protected:
  /// 24,000 records, in which "new york" is a fixed phrase, and "disk" and "full" meet near the end.
  void write_log(int seconds_apart, int nodes) {
    std::string csv = "time,node,text\n";
    for (int i = 0; i < 24'000; ++i) {
      const char* text = i % 10 == 0 ? "new york" : i % 10 == 1 ? "disk" : i % 10 == 2 ? "full" : "";
      if (i > 20'000 && i % 10 == 3) text = "disk full";
      csv += std::to_string(i * seconds_apart) + ",n" + std::to_string(i % nodes) + ',' + text + '\n';
    }
    write("log.csv", csv);
  }

  std::string fired(const std::string& options) {
    return output_of("cbmon trending " + options +
                     R"( | jq -r 'select(.state == "firing") | .labels.a + " " + .labels.b')");
  }
};

TEST_F(Trending, IsTheRecipeOnALongLog) {
  write_log(300, 7);
  write("rules.yaml", R"(
    window: 7d
    every: 1d
    rules:
      - {alert: Trending, expr: correlation(all_pairs()) > 0.2, clear: 0.1, min_together: 20, min_nodes: 3,
         unless_before: {window: 28d, above: 0.1}})");
  const Outcome outcome = run("cbmon trending log.csv");
  EXPECT_EQ(outcome.out, run("cbmon run --rules rules.yaml log.csv").out);
  EXPECT_THAT(outcome.err,
              AllOf(HasSubstr("--window 7d --every 1d --min-together 20 --min-nodes 3 --unless-before 28d"),
                    HasSubstr("every two words")));
  EXPECT_EQ(fired("log.csv"), "disk full");
}

TEST_F(Trending, FitsAShortLogOfOneNodeFromAPipe) {
  write_log(10, 1);
  EXPECT_THAT(run("cbmon trending log.csv").err,
              AllOf(HasSubstr("--window 6h --every 1h"), HasSubstr("--min-nodes 1")));
  EXPECT_EQ(fired("- < <(head -n 1 log.csv; tail -n +2 log.csv | tac)"), "disk full");
}

TEST_F(Trending, TakesEachSetting) {
  write_log(300, 7);
  EXPECT_EQ(fired("log.csv --unless-before 0"), "new york\ndisk full");
  EXPECT_EQ(fired("log.csv --unless-above 1"), "new york\ndisk full");
  EXPECT_EQ(fired("log.csv --threshold 0.6"), "");
  EXPECT_EQ(fired("log.csv --min-nodes 8"), "");
  EXPECT_EQ(fired("log.csv --min-together 500"), "");
  EXPECT_THAT(run("cbmon trending log.csv --window 1d").err, HasSubstr("--window 1d --every 6h"));
  EXPECT_THAT(run("cbmon trending log.csv --every 2d").err, HasSubstr("--window 8d --every 2d"));
  EXPECT_THAT(run("cbmon trending log.csv --window 30d").err, HasSubstr("nothing can fire before"));
}

TEST_F(Trending, GroupsThePairsThatShareWords) {
  std::string csv = "time,text\n";
  for (int i = 0; i < 400; ++i) {
    const char* text = i % 4 == 0 ? "disk is full" : i % 4 == 1 ? "cache cold" : "";
    csv += std::to_string(i) + ',' + (i < 100 ? text : i >= 300 && i % 2 == 0 ? "link down" : "") + '\n';
  }
  write("log.csv", csv);
  EXPECT_EQ(output_of("cbmon trending log.csv --window 100s --every 100s --unless-before 0 --format groups"),
            "TIME                  PAIRS  VALUE  RECORDS  WORDS\n"
            "1970-01-01T00:01:40Z      3   1.00       25  disk full is\n"
            "1970-01-01T00:01:40Z      1   1.00       25  cache cold\n"
            "1970-01-01T00:06:40Z      1   1.00       50  down link");
}

TEST_F(Trending, WatchesOnlyRisingWordsInLongTexts) {
  // All long records have the same ordinary words, which a gap in the log makes look new. Only the strike is.
  std::string ordinary;
  for (int word = 0; word < 40; ++word) ordinary += " w" + std::to_string(word);
  std::string csv = "time,node,text\n";
  for (int i = 0; i < 20'000; ++i) {
    const int gap = i < 15'000 ? 0 : 60 * 86'400;
    csv += std::to_string(i * 300 + gap) + ",n" + std::to_string(i % 7) + ',' + (i % 3 == 0 ? ordinary : "");
    csv += i > 18'000 && i % 20 == 0 ? " port strike\n" : "\n";
  }
  write("log.csv", csv);
  EXPECT_THAT(run("cbmon trending log.csv").err,
              AllOf(HasSubstr("--words rising"), HasSubstr("the 2 words")));
  EXPECT_EQ(fired("log.csv"), "port strike");
  EXPECT_THAT(fired("log.csv --words all"), AllOf(HasSubstr("port strike"), HasSubstr("w1 w2")));
  EXPECT_THAT(run("cbmon trending log.csv --unless-before 0").err, HasSubstr("--words all"));
}

TEST_F(Trending, NamesTheOptionThatIsWrong) {
  write_log(300, 7);
  for (const std::string option :
       {"--threshold", "--window", "--unless-before", "--unless-above", "--min-nodes"}) {
    const Outcome outcome = run("cbmon trending log.csv " + option + " many");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("cbmon: " + option + ':'));
  }
}

TEST_F(Trending, CanBeSpelledOutForRun) {
  write_log(300, 7);
  const std::string command =
      "cbmon run log.csv -e 'correlation(all_pairs()) > 0.2' --window 7d --every 1d --unless-before 28d";
  EXPECT_EQ(output_of(command + " --unless-above 0.1 --min-nodes 3 | jq -r .labels.a"), "disk");
  EXPECT_THAT(run(command).err, HasSubstr("`--unless-above` is missing"));
}

}  // namespace
}  // namespace cbmon
