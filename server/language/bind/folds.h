// The values of constant expressions, and the memory of everything that an instance has frozen.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "language/syntax/ast.h"
#include "language/values/copy.h"

namespace puzzled::language {

// A constant expression's value, or else why and where it fails once it is reached.
struct Folded {
  Value value;
  std::string error;
  Location error_location;

  bool failed() const { return !error.empty(); }
};

class Folds {
 public:
  explicit Folds(size_t expressions) : by_id_(expressions), tried_(expressions) {}

  const Folded* of(const Expr& expr) const { return by_id_[expr.id]; }
  bool tried(const Expr& expr) const { return tried_[expr.id]; }
  size_t size() const { return all_.size(); }
  Pool& pool() { return pool_; }

  void NoteTried(const Expr& expr) { tried_[expr.id] = true; }
  void Add(const Expr& expr, Folded folded) {
    by_id_[expr.id] = &all_.emplace_back(std::move(folded));
  }

 private:
  Pool pool_;
  std::deque<Folded> all_;
  std::vector<const Folded*> by_id_;
  std::vector<bool> tried_;
};

}  // namespace puzzled::language
