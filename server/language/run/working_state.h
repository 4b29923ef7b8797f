// The state that the rules are reading, and the changes that the running action makes to it.
//
// Outside an action's body, variables read as stable values. Within it, an interned variable is
// *opened*: it gets a copy that names may share and change, which is packed again at the end if it
// did change. An array with a domain is read and written cell by cell, unless the action shares
// values and reads a whole row of it: then it is opened too.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "language/state/layout.h"
#include "language/state/value_table.h"
#include "model/budget.h"

namespace puzzled::language {

class WorkingState {
 public:
  enum class Access : uint8_t { kRead, kWrite, kWriteAndShare };

  // A variable with a domain, or the part of it that some indexes lead to.
  struct Part {
    int variable;
    size_t depth = 0;
    size_t cell = 0;
  };

  struct Refusal {
    int variable;
    Variable::Misfit misfit;
  };

  // The growth of `table` is charged to `budget`.
  WorkingState(const std::vector<Variable>& variables, ValueTable& table, Budget& budget);
  WorkingState(const WorkingState&) = delete;
  WorkingState& operator=(const WorkingState&) = delete;
  ~WorkingState();

  ValueTable& table() const { return table_; }
  States words() const { return words_; }
  uint8_t* changed() { return changed_.data(); }  // For a `CycleBreaker`.
  bool shares() const { return access_ == Access::kWriteAndShare; }
  bool is_open(int variable) const { return shares() && !slots_[variable].copy.is_absent(); }

  void Load(States state);
  void Begin(Access access) { access_ = access; }

  const Value& Read(int index, Value& scratch) {
    const Variable& variable = variables_[index];
    if (variable.interned()) {
      if (bits_read_ != nullptr) variable.Write(bits_read_, 0, variable.mask());
      if (access_ == Access::kRead)
        return scratch = table_.At(variable.Read(words_.data(), 0), variable);
      return slots_[index].copy.is_absent() ? Open(index) : slots_[index].copy;
    }
    if (variable.dimensions.empty()) return scratch = ReadCell(variable, 0);
    return scratch = ReadPart({index});
  }
  Value ReadPart(const Part& part);
  Value ReadCell(const Variable& variable, size_t cell) {  // The variable must not be open.
    if (bits_read_ != nullptr) variable.Write(bits_read_, cell, variable.mask());
    return variable.domain.At(variable.Read(words_.data(), cell));
  }

  // From now on each read sets its bits in `bits`, unless that is null. Returns the former place.
  Word* RecordReads(Word* bits) { return std::exchange(bits_read_, bits); }

  bool packed() const;  // Whether `words` is up to date.
  bool as_loaded() const { return !stored_ && packed(); }
  uint64_t loads() const { return loads_; }

  void Set(int index, Value value);  // An interned variable.
  std::optional<Variable::Misfit> Store(const Part& part, const Value& value);

  // Packs the variables that were opened and changed. Fails where a cell is outside its domain.
  std::optional<Refusal> Commit();
  void Undo();      // Goes back to the loaded state, and to `Access::kRead`.
  void CloseAll();  // Drops every copy.

 private:
  struct Slot {
    Value copy;  // Absent unless it is open.
    bool listed = false;
    State words;  // Those from which `snapshot`, an array, was unpacked.
    Value snapshot;
  };

  const Value& Open(int index);
  Value KeyOf(const Part& part, size_t depth) const;
  void PayForTable();

  const std::vector<Variable>& variables_;
  ValueTable& table_;
  Budget& budget_;
  size_t charged_ = 0;
  Access access_ = Access::kRead;
  bool stored_ = false;  // The action has written a cell, so an open array may hold its change.
  Word* bits_read_ = nullptr;
  uint64_t loads_ = 0;
  State loaded_;
  State words_;
  std::vector<Slot> slots_;
  std::vector<uint8_t> changed_;
  std::vector<int> opened_;  // The slots that are `listed`.
};

}  // namespace puzzled::language
