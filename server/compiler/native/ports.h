// All that differs between the roles of generated functions: how one is called, where it finds its
// state, and what becomes of its results.
#pragma once

#include <memory>
#include <string>

#include "compiler/ir/module.h"
#include "compiler/native/node_writer.h"

namespace puzzled::compiler {

class Ports {
 public:
  Ports(const Module& module, const Module::Entry& entry, NodeWriter& out)
      : module_(module), entry_(entry), out_(out) {}
  virtual ~Ports() = default;

  virtual std::string Signature() const = 0;

  // What comes before the IR's statements. It defines `%frame`, `%tables`, `%goal`, `%state`, and
  // `%fuel`, which points to what loops may yet use.
  virtual void Open() = 0;

  // An emit, a mark or a rewind.
  virtual void Output(const Statement& /*statement*/, bool /*in_loop*/) {}

  // What comes after them, with the label `bail`.
  virtual void Close() = 0;

 protected:
  const Module& module_;
  const Module::Entry& entry_;
  NodeWriter& out_;
};

// For a `NativeFunction`, which is a loop over many states.
std::unique_ptr<Ports> BatchPorts(const Module& module, const Module::Entry& entry,
                                  NodeWriter& out);

// For the two functions of a `Descent`.
std::unique_ptr<Ports> DescentPorts(const Module& module, const Module::Entry& entry,
                                    NodeWriter& out);

}  // namespace puzzled::compiler
