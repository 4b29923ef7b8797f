#include "grading/reading/plan_reader.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "search/random.h"
#include "search/search.h"

namespace puzzled::grading {
namespace {

using Labels = std::vector<std::string>;

std::vector<MoveReport> Offer(const Labels& labels) {
  std::vector<MoveReport> offered;
  for (const std::string& label : labels)
    offered.push_back({label.substr(0, label.find('(')), label});
  return offered;
}

// The labels that `text` is read as, with "?TEXT" and its suggestions for a step that has none.
std::string Read(std::string_view text, const Labels& labels) {
  Budget budget;
  const std::vector<MoveReport> offered = Offer(labels);
  Labels names;
  for (const MoveReport& action : offered) names.push_back(action.name);
  PlanReader reader(text, names, budget);
  reader.SkipHeading(offered, "at=Arad");
  std::string read;
  while (!reader.done()) {
    const WrittenStep step = reader.Next(offered);
    if (!read.empty()) read += ' ';
    read += step.move ? labels[*step.move] : '?' + step.text;
    for (const std::string& suggestion : step.suggestions) read += '|' + suggestion;
    if (!step.move) break;
  }
  return read;
}

Labels Crossings() { return {"cross(0, 1)", "cross(0, 2)", "cross(1, 1)", "rest"}; }

TEST(PlanReader, ReadsAPlanHoweverItIsLaidOut) {
  for (const char* text : {
           "cross(0, 2)\nrest\ncross(1, 1)\n",
           "\ufeffcross(0, 2)\r\nrest\r\n\r\ncross(1, 1)",
           "cross(0, 2)\rrest\rcross(1, 1)",
           "cross(0,2),rest,cross(1,1)",
           "cross(0, 2) rest cross(1, 1).",
           "cross(0,2)rest\tcross(1,1)",
           "CROSS( 0 , 2 ); Rest(); Cross (1 1)",
           "cross(0, 2) -> rest → cross(1, 1)",
           "cross(0, 2), then rest and then cross(1, 1)",
           "1. cross(0, 2)\n2. rest\n3. cross(1, 1)",
           "1) cross(0, 2) 2) rest 3) cross(1, 1)",
           "1.cross(0, 2)\n2:rest\n(3) cross(1, 1)",
           "1 cross(0, 2)\n2 - rest\n3\tcross(1, 1)",
           "Step 1: cross(0, 2)\nStep 2:\n  rest\nstep 3 cross(1, 1)",
           "step,action\n1,\"cross(0, 2)\"\n2,rest\n3,\"cross(1, 1)\"",
           "- cross(0, 2)\n* **rest**\n• `cross(1, 1)`",
           "# mine\ncross(0, 2)  # two go\n// then\nrest\ncross(1, 1) // done",
           "Missionaries and Cannibals\n=====\nName: Ada\n\ncross(0, 2)\nrest\ncross(1, 1)",
           "Plan: cross(0, 2), rest, cross(1, 1)",
           "Cross the river:\ncross(0, 2), rest, cross(1, 1)",
           "['cross(0, 2)', 'rest', 'cross(1, 1)']",
           "plan = [\n  \"cross(0, 2)\",\n  \"rest\",\n  \"cross(1, 1)\",\n]",
           "[(0, 2), rest, (1, 1)]",
           "0 2\nrest\n1, +1",
           "cross 0 2, rest, cross: 1, 1",
           "(cross 0 2)\n(rest)\n(cross 1 1)",
           "“cross(0,\u00a02)”, ‘rest’, cross[1, 1]",
           "1. cross(0, 2)   m=3, c=1\n2. rest   rest=1\n3. cross(1, 1)\t* . *",
           "T\n     start  rest\n  1. cross(0, 2)  1\n     rest\n  2. rest\n  3. cross(1, 1)\nok",
           R"j({"started": {}}
              {"nodes": {"items": [{"action": "rest"}]}}
              {"solution": {"steps": [{"state": {"action": "x", "more": false},
                                       "action": "cross(0, 2)"}], "more": true}}
              {"solution": {"steps": [{"action": "rest"}, {"action": "cross(1, 1)"}], "more": false}}
              {"solution": {"steps": [{"action": "cross(0, 1)"}]}}
              {"result": {"game": {"best": ["rest"]}}})j",
           R"j({"steps": ["cross(0, 2)", "rest", "cross(1, 1)"]})j",
       }) {
    EXPECT_EQ(Read(text, Crossings()), "cross(0, 2) rest cross(1, 1)") << text;
  }
}

TEST(PlanReader, TellsLabelsApart) {
  const Labels towns = {"go(Old)", "go(Old Town)", "go(Éze)", "go(St. John's)", "go(Sibiu)"};
  const Labels rides = {"ride([Old Town, 0])", "ride([Zoo, 2])"};
  const Labels weighings = {"weigh([0, 1], [2, 3])", "weigh([0], [1])"};
  const struct {
    const char* text;
    Labels labels;
    const char* read;
  } cases[] = {
      {"Old Town Old, sibiu ÉZE éze", towns, "go(Old Town) go(Old) go(Sibiu) go(Éze) go(Éze)"},
      {"Old\nTown", towns, "go(Old) ?Town"},
      {"Arad -> Sibiu-Old -> go('Old  Town')", towns, "go(Sibiu) go(Old) go(Old Town)"},
      {"1 Sibiu\n2 St. John’s", towns, "go(Sibiu) go(St. John's)"},
      {"Sibiuu\nOld", towns, "?Sibiuu|go(Sibiu)"},
      {"Sibui Old", towns, "?Sibui|go(Sibiu)"},
      {"Paris\nOld", towns, "?Paris"},
      {"no idea", towns, "?no"},
      {"ride((\"Old Town\", 0)), ride(zoo, 2)", rides, "ride([Old Town, 0]) ride([Zoo, 2])"},
      {"ride(Old Town)", rides, "?ride(Old Town)|ride([Old Town, 0])"},
      {"weigh([0 1] [2 3]) weigh((0,),(1,))", weighings, "weigh([0, 1], [2, 3]) weigh([0], [1])"},
      {"go(a) GO(A) a A", {"go(a)", "go(A)"}, "go(a) go(A) go(a) go(A)"},
      {"go(AB)", {"go(ab)", "go(Ab)"}, "?go(AB)|go(ab)|go(Ab)"},
      {"r R R r", {"R", "r"}, "r R R r"},
      {"3", {"fill(3)", "empty(3)"}, "?3|fill(3)|empty(3)"},
      {"1, 2", {"walk(1)", "jump(1, 2)"}, "?1, 2|jump(1, 2)|walk(1)"},
      {"1. 2\n2. 12 1 -1 2.", {"f(1)", "f(2)", "f(12)", "f(-1)"}, "f(2) f(12) f(1) f(-1) f(2)"},
      {"1 3 2", {"f(2)", "f(3)"}, "?1"},
      {"put(#) put(() put(,) put(;)",
       {"put(#)", "put(()", "put(,)", "put(;)"},
       "put(#) put(() put(,) put(;)"},
      {"Step(1), Step (2) (step 1) Step 1: step 2",
       {"step(1)", "step(2)"},
       "step(1) step(2) step(1) step(2)"},
      {"step\taction\n1\tSibiu\n2\tOld", towns, "go(Sibiu) go(Old)"},
      {"\"1\",\"Sibiu\"\n\"2\",\"Old\"", towns, "go(Sibiu) go(Old)"},
      {"Rimnicu Vilcea\nSibiu", towns, "?Rimnicu"},
      {"Ada Lovelace\ngo(Sibiu)", towns, "go(Sibiu)"},
      {"# mine\n```json\n[{\"action\": \"Old\"}, {\"action\": \"Sibiu\"}]\n```", towns,
       "go(Old) go(Sibiu)"},
      {"step 1, step 2", {"step(1)", "step(2)"}, "step(1) step(2)"},
      {"crss(1, 1)\nrest", Crossings(), "?crss(1, 1)|cross(1, 1)"},
      {"cross(11)", Crossings(), "?cross(11)|cross(1, 1)"},
      {"restart", Crossings(), "?restart"},
      {"rest(2)", Crossings(), "?rest(2)|rest"},
      {"rest\nthe end", Crossings(), "rest ?the"},
      {" # nothing\n", Crossings(), ""},
  };
  for (const auto& [text, labels, read] : cases) EXPECT_EQ(Read(text, labels), read) << text;
  EXPECT_EQ(Read("weigh([0], [1, 2, 3])", weighings).front(), '?');
}

TEST(PlanReader, RefusesOutputThatIsNotAWholePlan) {
  for (const char* text :
       {R"({"solution": {"steps": [], "more": true}})", R"({"solution": {"steps": [)",
        R"({"result": {}})", R"({"solution": {"policy": {"nodes": []}}})",
        "     start  x\n  1. rest\n     ... 80 steps left out\n 82. rest"}) {
    EXPECT_THROW(Read(text, Crossings()), search::BadRequest) << text;
  }
}

TEST(PlanReader, CountsLines) {
  Budget budget;
  PlanReader reader("My own plan\r\n\r\nrest # a\r\ncross(0,\n2) rest", {"cross", "rest"}, budget);
  for (const int line : {3, 4, 5}) EXPECT_EQ(reader.Next(Offer(Crossings())).line, line);
  EXPECT_EQ(reader.notes(), Labels{"Line 1 was taken for a title: `My own plan`."});
}

TEST(PlanReader, ReadsOneWholeAction) {
  Budget budget;
  EXPECT_EQ(ReadAction(" 'Cross(1,1)' ", Offer(Crossings()), budget).move, 2);
  EXPECT_EQ(ReadAction("rest rest", Offer(Crossings()), budget).move, std::nullopt);
}

TEST(PlanReader, EndsOnAnyText) {
  const Labels pieces = {"cross", "rest", "(",    ")",    "[",    "]", ",",    " ", "  ",
                         "\n",    "0",    "1",    "2",    ".",    ":", "=",    "-", "#",
                         "'",     "then", "step", "Arad", "\xff", "é", {'\0'}, "x"};
  search::Random random(1);
  for (int i = 0; i < 3000; ++i) {
    std::string text;
    for (uint64_t left = random.Below(12); left > 0; --left)
      text += pieces[random.Below(pieces.size())];
    EXPECT_EQ(Read(text, Crossings()).find('\xff'), std::string::npos);
  }
}

}  // namespace
}  // namespace puzzled::grading
