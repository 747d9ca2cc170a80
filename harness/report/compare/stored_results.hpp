#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "core/files.hpp"
#include "core/status.hpp"
#include "measure/timing/statistics.hpp"

namespace kernelfarm {

struct StoredRun {
  std::optional<Status> status;
  std::string reason;
  std::optional<Estimate> latency_ms;  ///< a screening figure has no samples
  double screening_ms = 0;
  bool screening_rough = false;
  double baseline_ratio = 0;               ///< exactly 1 for the baseline that ratios were taken against
  std::optional<Interval> ratio_interval;  ///< absent where the file has none around that ratio
  std::string device;
  std::string tensors;  ///< empty where the file does not say
};

struct StoredInstance {
  std::string family;
  Json config;
  bool tested = false;
  bool passed = false;  ///< on some problem
  std::optional<Status> failure;
  std::string reason;
  std::map<std::string, double> costs;  ///< registers, spills, scratch_bytes and compile_seconds, where known
};

struct StoredContest {
  std::string group;
  Json problem;
  std::map<std::string, StoredRun> runs;  ///< by instance
  std::string winner;
  std::set<std::string> baselines;
};

/// A results.json, read back.
struct StoredResults {
  Path path;
  std::string arch;
  bool partial = false;
  std::set<std::string> devices;            ///< those that timed something
  std::string timing;                       ///< KERNELFARM_TIMING; empty when the harness timed nothing
  std::set<std::string> screening_methods;  ///< empty where the file does not say
  std::map<std::string, StoredInstance> instances;
  std::map<std::string, StoredContest> contests;  ///< by group and problem
};

/// `path` is the file, its folder or its build tree. With a `sweep`, only its instances are read.
/// Throws InputError.
StoredResults read_stored_results(const Path& path, const std::string& sweep = "");

}  // namespace kernelfarm
