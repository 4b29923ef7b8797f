// What this process may use: all that the machine has, or less if a container's limit says so.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace puzzled::scheduler {

struct ControlGroupLimits {
  std::optional<double> cores;
  std::optional<double> bytes;
};

// The tightest limits on this process's control groups, of version 1 or 2, and on their parents.
// `root` is the folder that holds `proc` and `sys`.
ControlGroupLimits ReadControlGroupLimits(const std::string& root = "");

int UsableCores();
uint64_t UsableMemory();

// The part of `UsableMemory` that searches may take, leaving room for the server itself.
uint64_t DefaultTotalMemory();

}  // namespace puzzled::scheduler
