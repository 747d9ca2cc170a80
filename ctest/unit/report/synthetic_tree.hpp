#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <random>

#include "../scratch_folder.hpp"
#include "core/record_store.hpp"
#include "report/ranking/final_round.hpp"

namespace kernelfarm {

/// A throw-away build tree whose instances were never compiled: only their files are there.
class SyntheticTree {
 public:
  explicit SyntheticTree(const std::string& arch = "sm_90a", const std::string& shard = "") {
    write_json(paths_.settings(), TreeSettings{.arch = arch, .shard = shard, .sweeps = {"sweep"}});
    write_json(
        paths_.sweep("sweep"),
        Sweep{.name = "sweep", .family = "gemm_universal", .operation = "gemm", .problems = {{{"m", 64}}}});
  }

  [[nodiscard]] const TreePaths& paths() const { return paths_; }

  /// A verified instance that took `milliseconds` for 1 GFLOP and 1 MB. With 0 it was not timed.
  static Record passed(const std::string& name, double milliseconds, const std::string& datatype = "fp16") {
    Record record{.name = name, .family = "gemm_universal", .kind = "kernel"};
    record.config = {{"datatype", datatype}, {"pipeline", "compv3"}, {"tile_m", 128}, {"pad_m", true}};
    record.compile = {.seconds = 0.5,
                      .binary = name + ".cubin",
                      .hash = "first",
                      .resources = {{"registers", 96}, {"spills", 0}}};
    record.device = DeviceIdentity{.name = "Test GPU"};
    Run run{{{"m", 64}}, "m64_n64_k64_splitk1", "gemm " + datatype + " rcr"};
    run.reproduce = "bin/kernelfarm run " + name + " -m=64";
    run.verification = Verification{.passed = true};
    if (milliseconds > 0) run.performance = Performance{milliseconds, 1 / milliseconds, 1 / milliseconds};
    record.runs = {run};
    return record;
  }

  /// With one time for each problem.
  static Record on_problems(const std::string& name, const std::vector<double>& times) {
    Record record = passed(name, 1);
    record.runs.clear();
    for (const double time : times) {
      const std::string key = fmt::format("problem{}", record.runs.size());
      record.runs.emplace_back(passed(name, time).runs[0]).key = key;
    }
    return record;
  }

  static Record baseline(const std::string& name, double milliseconds, const std::string& datatype = "fp16") {
    Record record = passed(name, milliseconds, datatype);
    record.baseline = true;
    record.config = {{"datatype", datatype}};
    return record;
  }

  static Record failed(const std::string& name, Status status, const std::string& reason) {
    Record record = passed(name, 0.001);
    record.status = record.runs[0].status = status;
    record.reason = record.runs[0].reason = reason;
    if (status >= Status::compile_failed) {
      record.compile = {.status = status, .error = reason};
      record.runs.clear();
    }
    return record;
  }

  /// One of a large sweep, in which some fail and the parameters decide the speed.
  static Record typical(int number) {
    const int tile_m = 64 << (number % 3);
    const int stages = 2 + number / 3 % 5;
    const std::string name = fmt::format("gemm_universal_fp16_rcr_compv3_cshuffle_intrawave_{}x128x64_s{}_{}",
                                         tile_m, stages, number);
    Record record = passed(name, 0.002 * (1 + 64.0 / tile_m + 1.0 / stages) + 1e-8 * number);
    if (number % 50 == 7) {
      record = failed(name, Status::compile_failed,
                      fmt::format("tile.hpp:{}: error: {} bytes do not fit", number, 64 * number));
    }
    record.config.update(
        {{"tile_m", tile_m}, {"stages", stages}, {"layout", "rcr"}, {"epilogue", "cshuffle"}});
    for (const char* key :
         {"tile_n", "tile_k", "warp_m", "warp_n", "warp_k", "warp_tile_m", "warp_tile_n", "warp_tile_k"}) {
      record.config[key] = 32;
    }
    return record;
  }

  /// Leaves what configuring, building and testing would have left.
  void hold(const std::vector<Record>& records) const {
    Sweep sweep = Tree(paths_.root).sweep("sweep");
    for (const Record& record : records) {
      while (sweep.problems.size() < record.runs.size())
        sweep.problems.push_back({{"number", sweep.problems.size()}});
    }
    write_json(paths_.sweep("sweep"), sweep);
    const Tree tree(paths_.root);
    RecordStore store(tree);
    std::string index;
    for (Record record : records) {
      const Instance instance{record.name, record.family, record.kind,  record.baseline,
                              true,        {"sweep"},     record.config};
      record.fingerprint = store.fingerprint(instance, record.compile);
      for (std::size_t run = 0; run < record.runs.size(); ++run)
        record.runs[run].problem_id = store.problems(instance)[run].id;
      write_json(paths_.instance(record.name), instance);
      write_json(paths_.status(record.name), record.compile);
      write_json(paths_.record(record.name), record);
      index += record.name + '\n';
    }
    write_file_atomically(paths_.index(), index);
  }

  void set_timing(Timing timing) const {
    TreeSettings settings = Tree(paths_.root).settings();
    settings.timing = timing;
    write_json(paths_.settings(), settings);
  }

  [[nodiscard]] Report report() const { return rank_results(load_results({paths_.root})); }

 private:
  ScratchFolder folder_;
  TreePaths paths_{folder_.path()};
};

/// Finals on a simulated device with this much noise, whose clocks `swing` each way as under a power limit.
/// Those not in `true_ms` run as they screened.
inline PlayFinals simulated_finals(const std::map<std::string, double>& true_ms = {}, unsigned seed = 0,
                                   double deviation = 0.005, double swing = 0) {
  return [=](const Results& results, const std::vector<std::size_t>& entries, const Run& problem,
             TournamentOptions options) {
    std::mt19937_64 random(seed);
    std::normal_distribution<double> noise;
    double seconds = 0;
    options.now = [&] { return seconds; };
    const auto sample_ms = [&](std::size_t entrant, double /*length_ms*/) {
      seconds += 0.001;
      const Record& record = results.entries[entries[entrant]].record;
      const auto known = true_ms.find(record.name);
      const auto run = std::ranges::find(record.runs, problem.key, &Run::key);
      return (1 + deviation * noise(random)) * (1 + swing * std::sin(seed + 50 * seconds)) *
             (known != true_ms.end() ? known->second : run->performance->latency_ms);
    };
    FinalsOutcome outcome = time_finalists(results, entries, sample_ms, options);
    outcome.conditions.device = results.entries[entries.front()].record.device->name;
    return outcome;
  };
}

}  // namespace kernelfarm
