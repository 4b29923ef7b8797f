#include "grading/reading/solver_output.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <sstream>
#include <utility>

#include "grading/reading/characters.h"
#include "search/search.h"

namespace puzzled::grading {
namespace {

constexpr std::string_view kSeveralSolutions = "There are several solutions; the first was marked.";

// Picks the actions out of one message as it is parsed, so that none is ever held as a tree.
class ActionCollector : public nlohmann::json::json_sax_t {
 public:
  ActionCollector(PrintedSteps& steps, int line, Budget& budget)
      : steps_(steps), line_(line), budget_(budget) {}

  bool is_solution = false;
  bool is_step = false;  // The message is one step alone.
  bool more = false;

  bool key(string_t& name) override {
    if (depth_ > kDeepest) return true;
    place_.resize(starts_[depth_ - 1]);
    // A solution may come in its message or alone.
    if (depth_ > 1 || name != "solution") place_ += name + '/';
    is_step |= place_ == "action/";
    is_solution |= place_.empty() || HoldsActions();
    if (place_ == "policy/nodes/")
      throw search::BadRequest("this is a policy, not a sequence of actions");
    return true;
  }
  bool string(string_t& text) override {
    if (depth_ <= kDeepest && HoldsActions()) {
      steps_.push_back({std::pmr::string(text, &budget_), line_});
    }
    return true;
  }
  bool boolean(bool value) override {
    if (place_ == "more/") more = value;
    return true;
  }
  bool start_object(size_t /*size*/) override {
    budget_.Tick(8);
    if (++depth_ <= kDeepest) starts_[depth_ - 1] = place_.size();
    return true;
  }
  bool end_object() override {
    if (depth_ <= kDeepest) place_.resize(starts_[depth_ - 1]);
    --depth_;
    return true;
  }
  bool parse_error(size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::json::exception& /*error*/) override {
    return false;
  }
  bool null() override { return true; }
  bool number_integer(number_integer_t /*value*/) override { return true; }
  bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
  bool binary(binary_t& /*value*/) override { return true; }
  bool start_array(size_t /*size*/) override { return true; }
  bool end_array() override { return true; }

 private:
  static constexpr size_t kDeepest = 3;  // The message, the solution, a step.

  bool HoldsActions() const {
    return place_ == "steps/action/" || place_ == "steps/" || place_ == "action/" ||
           place_ == "actions/" || place_ == "plan/";
  }

  PrintedSteps& steps_;
  int line_;
  Budget& budget_;
  std::string place_;  // The keys that lead here, as in "steps/action/".
  size_t starts_[kDeepest] = {};
  size_t depth_ = 0;
};

// Messages may stand in a list, between comments, or in a fenced block.
size_t NextMessage(std::string_view text, size_t at) {
  while ((at = text.find_first_not_of(" \t\r\n[],", at)) < text.size()) {
    if (text[at] != '#' && text[at] != '/' && text[at] != '`') return at;
    at += LineLength(text.substr(at));
  }
  return text.size();
}

PrintedSteps ReadMessages(std::string_view text, std::vector<std::string>& notes, Budget& budget) {
  PrintedSteps steps(&budget);
  std::istringstream stream{std::string(text)};
  bool found = false;
  bool more = true;
  int line = 1;
  for (size_t counted = 0, at = NextMessage(text, 0); at < text.size();
       at = NextMessage(text, stream.tellg())) {
    stream.seekg(static_cast<std::streamoff>(at));
    line += static_cast<int>(std::count(&text[std::exchange(counted, at)], &text[at], '\n'));
    const size_t before = steps.size();
    ActionCollector message(steps, line, budget);
    if (text[at] != '{' ||
        !nlohmann::json::sax_parse(stream, &message, nlohmann::json::input_format_t::json, false)) {
      throw search::BadRequest(
          fmt::format("line {} of the plan does not begin a whole JSON message", line));
    }
    if (!message.is_solution) continue;
    if (!more && !message.is_step) {
      steps.resize(before);
      notes.emplace_back(kSeveralSolutions);
      break;
    }
    found = true;
    more = message.more;
  }
  if (!found)
    throw search::BadRequest("the plan is JSON, but none of its messages holds a solution");
  if (more)
    throw search::BadRequest("the plan is cut short: its last piece says that there is more");
  return steps;
}

// A listing has a line for the start, and then lines such as "  3. cross(1, 1)", with pictures.
std::optional<PrintedSteps> ReadListing(std::string_view text, std::vector<std::string>& notes,
                                        Budget& budget) {
  constexpr std::string_view kStart = "     start  ";
  constexpr std::string_view kShortened = "     ... ";
  std::optional<PrintedSteps> steps;
  for (int number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    budget.Tick();
    if (line.starts_with(kStart)) {
      if (steps) {
        notes.emplace_back(kSeveralSolutions);
        break;
      }
      steps.emplace(&budget);
    }
    if (!steps) continue;
    if (line.starts_with(kShortened)) {
      throw search::BadRequest(fmt::format(
          "line {} of the plan says that steps were left out; solve with --full or --json",
          number));
    }
    const size_t digits = line.find_first_not_of(' ');
    const size_t stop = line.find_first_not_of("0123456789", digits);
    if (digits < kShortened.find('.') && stop > digits && stop < line.size() && line[stop] == '.') {
      const std::string_view rest = line.substr(stop + 1, LineLength(line.substr(stop + 1)));
      steps->push_back({std::pmr::string(rest.substr(BlanksLength(rest)), &budget), number});
    }
  }
  return steps;
}

}  // namespace

std::optional<PrintedSteps> ReadSolverOutput(std::string_view text, std::vector<std::string>& notes,
                                             Budget& budget) {
  if (text.substr(NextMessage(text, 0)).starts_with('{')) return ReadMessages(text, notes, budget);
  return ReadListing(text, notes, budget);
}

}  // namespace puzzled::grading
