#include "scheduler/machine.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <fstream>

namespace puzzled::scheduler {
namespace {

// For the cache of rules, gRPC's buffers, the threads' stacks and the compiler's processes.
constexpr uint64_t kServerOwnBytes = uint64_t{512} << 20;

// No limit is written `max` or -1.
std::optional<double> ReadLimit(const std::string& path, int position = 0) {
  std::ifstream file(path);
  double number = 0;
  for (int index = 0; index <= position; ++index) file >> number;
  return file && number > 0 ? std::optional(number) : std::nullopt;
}

void Tighten(std::optional<double>& limit, std::optional<double> amount,
             std::optional<double> unit = 1) {
  if (amount && unit && (!limit || *amount / *unit < *limit)) limit = *amount / *unit;
}

}  // namespace

ControlGroupLimits ReadControlGroupLimits(const std::string& root) {
  ControlGroupLimits limits;
  std::ifstream groups(root + "/proc/self/cgroup");
  std::string id;
  std::string controllers;
  std::string group;
  while (std::getline(groups, id, ':') && std::getline(groups, controllers, ':') &&
         std::getline(groups, group)) {
    const std::string mount = (root + "/sys/fs/cgroup/").append(controllers);
    // Inside a container the group's own path may not exist: its files are then at the top.
    while (true) {
      const std::string folder = mount + group;
      Tighten(limits.bytes, ReadLimit(folder + "/memory.max"));
      Tighten(limits.bytes, ReadLimit(folder + "/memory.limit_in_bytes"));
      Tighten(limits.cores, ReadLimit(folder + "/cpu.max"), ReadLimit(folder + "/cpu.max", 1));
      Tighten(limits.cores, ReadLimit(folder + "/cpu.cfs_quota_us"),
              ReadLimit(folder + "/cpu.cfs_period_us"));
      const size_t slash = group.rfind('/');
      if (slash == std::string::npos) break;
      group.resize(slash);
    }
  }
  return limits;
}

int UsableCores() {
  cpu_set_t allowed;
  std::optional<double> cores = ReadControlGroupLimits().cores;
  Tighten(cores, sched_getaffinity(0, sizeof allowed, &allowed) == 0
                     ? CPU_COUNT(&allowed)
                     : sysconf(_SC_NPROCESSORS_ONLN));
  return std::max(1, static_cast<int>(std::ceil(*cores)));
}

uint64_t UsableMemory() {
  std::optional<double> bytes = ReadControlGroupLimits().bytes;
  Tighten(bytes, sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  return static_cast<uint64_t>(*bytes);
}

uint64_t DefaultTotalMemory() {
  const uint64_t usable = UsableMemory();
  return usable - std::max(usable / 4, std::min(usable / 2, kServerOwnBytes));
}

}  // namespace puzzled::scheduler
