// A puzzle taken all the way from its text to an evaluator.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "language/evaluator.h"

namespace puzzled::language {

struct Loaded {
  explicit Loaded(std::string_view source, const std::vector<Argument>& arguments = {},
                  const StateInput& start = {}, const StateInput& goal = {}, Limits limits = {});

  States start() { return model.Starts().first(model.traits().words); }
  ValueTable& table() const { return *model.problem().table; }
  Value Constant(std::string_view name) const;
  size_t CountStates();  // As "reachable states" are defined.

  Budget budget;
  std::shared_ptr<const Instance> instance;
  Evaluator model;
};

std::string ReadSourceFile(const std::string& path);  // From the top of the repository.

}  // namespace puzzled::language
