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
  /// The interval of that time if the first baseline's is taken as exact, and so with no drift in it.
  std::optional<Interval> paired_ms;
  double screening_ms = 0;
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
  std::string first_baseline;  ///< the one that ratios were taken against; empty where there is none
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
