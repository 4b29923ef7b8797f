#include "service/handlers/loading.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/spelling.h"
#include "base/text.h"
#include "service/handlers/refusal.h"
#include "service/wire/clip.h"

namespace puzzled::service {
namespace {

using Json = google::protobuf::Value;

constexpr size_t kMaxShownNameBytes = 200;

// Protobuf's maps have no order, not even the same one twice.
template <typename Item>
std::map<std::string_view, const Item*> Sorted(
    const google::protobuf::Map<std::string, Item>& map) {
  std::map<std::string_view, const Item*> sorted;
  for (const auto& [key, item] : map) sorted.emplace(key, &item);
  return sorted;
}

// The parser's own limit on nesting bounds the recursion.
language::Value ValueOfJson(const Json& json) {
  using language::Value;
  switch (json.kind_case()) {
    case Json::kBoolValue:
      return Value::Bool(json.bool_value());
    case Json::kStringValue:
      return Value::Text(json.string_value());
    case Json::kNumberValue: {
      const double number = json.number_value();
      if (number != std::trunc(number) || std::abs(number) >= 0x1p63) return Value::Decimal(number);
      if (std::abs(number) <= 0x1p53) return Value::Int(static_cast<int64_t>(number));
      throw language::ValueError("a number beyond 2^53 may have been rounded; send it as a string");
    }
    case Json::kListValue: {
      std::vector<Value> items;
      items.reserve(json.list_value().values_size());
      for (const Json& item : json.list_value().values()) items.push_back(ValueOfJson(item));
      return Value::List(std::move(items));
    }
    case Json::kStructValue: {
      Value dict = Value::Dict();
      for (const auto& [key, item] : Sorted(json.struct_value().fields())) {
        dict.Set(Value::Text(key), ValueOfJson(*item));
      }
      return dict;
    }
    default:
      throw language::ValueError("null is not a value of the puzzle language");
  }
}

language::Value NamedValueOfJson(std::string_view field, std::string_view name, const Json& json) {
  try {
    return ValueOfJson(json);
  } catch (const language::ValueError& error) {
    throw language::InputError(
        fmt::format("{}.{}: {}", field, Clip(name, kMaxShownNameBytes), error.what()));
  }
}

std::vector<language::Argument> ArgumentsOf(const v1::PuzzleSpec& spec) {
  using Form = language::Argument::Form;
  std::vector<language::Argument> arguments;
  for (const auto& [name, json] : Sorted(spec.params())) {
    if (spec.param_files().contains(std::string(name))) {
      throw language::InputError(fmt::format("the parameter {} is in both params and param_files",
                                             Clip(name, kMaxShownNameBytes)));
    }
    arguments.push_back({std::string(name), Form::kValue, NamedValueOfJson("params", name, *json)});
  }
  for (const auto& [name, bytes] : Sorted(spec.param_files())) {
    arguments.push_back({std::string(name), Form::kFile, {}, *bytes});
  }
  return arguments;
}

std::string Suggestion(Call& call, std::string_view name) {
  std::vector<std::string> names = call.resources().catalog.Names();
  std::erase_if(names, [&](const std::string& other) {
    return !IsValidUtf8(other) || !CallerMayRead(call, other);
  });
  const std::optional<std::string> closest = Closest(name, names);
  return closest ? fmt::format("; did you mean \"{}\"?", *closest) : "";
}

}  // namespace

PuzzleFile NamedFile(catalog::Entry entry) {
  std::string file = entry.name + std::string(kPuzzleSuffix);
  return {std::move(entry), std::move(file)};
}

bool CallerMayRead(const Call& call, std::string_view name) {
  return !call.identity() || MayRead(*call.identity(), name);
}

PuzzleFile FindPuzzle(Call& call, std::string_view name) {
  // Asked first, so that nobody learns which of another's names exist.
  if (!CallerMayRead(call, name)) {
    throw Refusal(Code::kPermissionDenied,
                  fmt::format("{0} may read only the shared puzzles and those under {0}/",
                              call.identity()->name));
  }
  try {
    return NamedFile(call.resources().catalog.Get(name));
  } catch (const catalog::CatalogError& error) {
    if (error.kind() != catalog::CatalogError::Kind::kNotFound) throw;
    throw Refusal(Code::kNotFound, error.what() + Suggestion(call, name));
  }
}

PuzzleFile FindPuzzle(Call& call, const v1::PuzzleSpec& spec) {
  if (spec.origin_case() == v1::PuzzleSpec::ORIGIN_NOT_SET) {
    throw Refusal(Code::kInvalidArgument,
                  R"(no puzzle was given; send {"puzzle": {"name": "missionaries"}}, or a source)");
  }
  if (spec.has_name()) {
    call.record().puzzle = Clip(spec.name(), kMaxShownNameBytes);
    return FindPuzzle(call, spec.name());
  }
  call.record().puzzle =
      spec.file_name().empty() ? "<source>" : Clip(spec.file_name(), kMaxShownNameBytes);
  return {{.source = spec.has_source() ? spec.source() : spec.source_file()}, call.record().puzzle};
}

std::shared_ptr<const compiler::Rules> LoadRules(Call& call, const PuzzleFile& puzzle,
                                                 const v1::PuzzleSpec& spec, Budget& budget) {
  const std::vector<language::Argument> arguments = ArgumentsOf(spec);
  std::vector<std::string> spelt(arguments.size());  // Empty for a file.
  std::vector<std::string_view> key = {puzzle.entry.source, puzzle.file};
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (!arguments[i].value.is_none()) spelt[i] = language::Repr(arguments[i].value);
    key.insert(key.end(), {arguments[i].name, spelt[i], arguments[i].bytes});
  }
  return call.resources().cache.Get(key, [&] {
    auto program = language::Check(puzzle.entry.source, puzzle.file);
    budget.Check();
    const auto instance = std::make_shared<language::Instance>(program, arguments, budget);
    return RulesCache::Loaded{compiler::Specialise(instance, budget), instance->bytes()};
  });
}

language::StateInput ReadStart(const std::string& text, const google::protobuf::Struct& values) {
  if (!text.empty() && !values.fields().empty()) {
    throw Refusal(Code::kInvalidArgument, "give start or start_state, not both");
  }
  language::StateInput start{text};
  for (const auto& [name, json] : Sorted(values.fields())) {
    start.values.push_back({std::string(name), NamedValueOfJson("start_state", name, *json)});
  }
  return start;
}

}  // namespace puzzled::service
