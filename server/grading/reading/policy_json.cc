#include <nlohmann/json.hpp>
#include <sstream>
#include <unordered_map>

#include "grading/reading/phrases.h"
#include "grading/reading/written_policy.h"
#include "model/limits.h"

namespace puzzled::grading {
namespace {

std::string JsonValueText(const nlohmann::json& value, size_t depth) {
  if (value.is_string()) return value.dump();
  if (value.is_boolean()) return value.get<bool>() ? "True" : "False";
  if (value.is_number() && std::abs(value.get<double>()) < 0x1p63) {
    return std::to_string(value.get<int64_t>());
  }
  if (!value.is_array() || depth == kMaxDimensions) {
    RefusePlanLine(0, "a state holds something that no variable can");
  }
  std::string text = "[";
  for (const nlohmann::json& item : value) {
    text += (&item == &value.front() ? "" : ", ") + JsonValueText(item, depth + 1);
  }
  return text + "]";
}

const nlohmann::json& JsonList(const nlohmann::json& object, const char* key) {
  static const nlohmann::json kNone = nlohmann::json::array();
  return object.contains(key) ? object[key] : kNone;
}

// Gathers a policy, which may be spread over several messages, and lays it out as statements.
class PolicyJsonReader {
 public:
  explicit PolicyJsonReader(bool blind) : blind_(blind) { policy_.Add(0); }

  void ReadMessage(const nlohmann::json& message) {
    if (message.is_array()) {
      for (const nlohmann::json& item : message) {
        item.is_string() ? ReadStep(item) : ReadObject(item);
      }
    } else {
      ReadObject(message);
    }
  }

  WrittenPolicy Finish() {
    if (!found_) RefusePlanLine(0, "its JSON holds no solution");
    const uint32_t end = policy_.size();
    policy_.AddEnd(0);
    for (const auto& [statement, node] : targets_) {
      const auto found = nodes_.find(node);
      if (found == nodes_.end()) RefusePlanLine(0, "no node has the id " + std::to_string(node));
      policy_.statements[statement].next = end;
      WrittenPolicy::Case& next = policy_.statements[statement].cases[linked_[statement]++];
      next.target = found->second.statement;
      if (!blind_) next.condition = found->second.state;
    }
    // Where there is one way on, nothing need tell it from others.
    for (const auto& [place, count] : linked_) {
      WrittenPolicy::Statement& statement = policy_.statements[place];
      if (count != 1 || !statement.cases[0].condition.empty()) continue;
      statement.next = statement.cases[0].target;
      statement.cases.clear();
    }
    return std::move(policy_);
  }

 private:
  struct JsonNode {
    uint32_t statement;
    std::string state;
  };

  void ReadObject(const nlohmann::json& message) {
    const nlohmann::json& solution = message.contains("solution") ? message["solution"] : message;
    const nlohmann::json& policy = solution.contains("policy") ? solution["policy"] : solution;
    if (solution.contains("action")) ReadStep(solution["action"]);
    for (const nlohmann::json& step : JsonList(solution, "steps")) {
      ReadStep(step.is_object() ? step.at("action") : step);
    }
    // A trace's `nodes` are an object.
    if (!JsonList(policy, "nodes").is_array()) return;
    for (const nlohmann::json& root : JsonList(policy, "roots")) Link(0, root, "");
    for (const nlohmann::json& node : JsonList(policy, "nodes")) ReadNode(node);
  }

  void ReadStep(const nlohmann::json& label) {
    found_ = true;
    policy_.Add(0, label.get<std::string>());
  }

  void ReadNode(const nlohmann::json& node) {
    found_ = true;
    JsonNode entry{policy_.size(), ""};
    for (const auto& [name, value] : JsonList(node, "state").items()) {
      entry.state += (entry.state.empty() ? "" : ", ") + name + "=" + JsonValueText(value, 0);
    }
    const auto id = node.at("id").get<int64_t>();
    if (!nodes_.emplace(id, std::move(entry)).second) {
      RefusePlanLine(0, "two nodes have the id " + std::to_string(id));
    }
    const std::string action = node.value("action", "");
    if (!action.empty()) {
      policy_.Add(0, action);
      for (const nlohmann::json& branch : JsonList(node, "branches")) {
        if (&branch == &node["branches"].front()) policy_.Add(0);
        Link(policy_.size() - 1, branch.at("node"), branch.value("observation", ""));
      }
    }
    policy_.AddEnd(0);
  }

  void Link(uint32_t statement, const nlohmann::json& node, const std::string& observation) {
    policy_.statements[statement].cases.push_back({.condition = observation});
    targets_.emplace_back(statement, node.get<int64_t>());
  }

  bool blind_;
  bool found_ = false;
  WrittenPolicy policy_;
  std::unordered_map<int64_t, JsonNode> nodes_;
  std::vector<std::pair<uint32_t, int64_t>> targets_;  // Of each case, in order.
  std::unordered_map<uint32_t, size_t> linked_;        // Cases so far, by statement.
};

}  // namespace

bool LooksLikeJson(std::string_view text) {
  const size_t first = text.find_first_not_of("{[ \t\r\n");
  return first != std::string_view::npos && text[first] == '"' && text.find_first_of("{[") < first;
}

WrittenPolicy ReadPolicyJson(std::string_view text, bool blind, Budget& budget) {
  PolicyJsonReader reader(blind);
  std::istringstream stream{std::string(text)};
  try {
    while (!(stream >> std::ws).eof()) {
      nlohmann::json message;
      stream >> message;
      budget.Check();
      reader.ReadMessage(message);
    }
  } catch (const nlohmann::json::parse_error&) {
    const auto read =
        static_cast<size_t>(stream.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in));
    RefusePlanLine(1 + static_cast<int>(std::ranges::count(text.substr(0, read - 1), '\n')),
                   "this is not well-formed JSON");
  } catch (const nlohmann::json::exception&) {
    RefusePlanLine(0,
                   "its JSON is not a policy as the solver writes one, with `roots`, and `nodes` "
                   "that each have an `id`, an `action` and `branches`");
  }
  return reader.Finish();
}

}  // namespace puzzled::grading
