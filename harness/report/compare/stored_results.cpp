#include "report/compare/stored_results.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "core/error.hpp"
#include "core/tree.hpp"
#include "report/formats/rows.hpp"
#include "runtime/core/encoding.hpp"
#include "runtime/core/json.hpp"

namespace kernelfarm {
namespace {

Path results_file(const Path& path) {
  if (!std::filesystem::is_directory(path)) return path;
  const Path beside = path / "results.json";
  return std::filesystem::exists(beside) ? beside : TreePaths{path}.report() / "results.json";
}

/// Not Json, whose objects take quadratic time to read: best_kernels_by_problem has a key for each problem.
using SortedJson = nlohmann::json;

template <class Value>
Value required_field(const SortedJson& row, const char* key) {
  try {
    return row.at(key).get<Value>();
  } catch (const SortedJson::type_error& error) {
    throw std::invalid_argument(fmt::format("{}: {}", key, json_error_text(error)));
  }
}

template <class Value>
Value stored_field(const SortedJson& row, const char* key, const Value& otherwise = {}) {
  const auto field = row.find(key);
  return field == row.end() || field->is_null() ? otherwise : required_field<Value>(row, key);
}

std::optional<Interval> stored_ratio_interval(const SortedJson& row, double ratio) {
  const Interval interval{stored_field<double>(row, "baseline_ratio_low"),
                          stored_field<double>(row, "baseline_ratio_high")};
  constexpr double rounding = 1 + 1e-9;
  const bool holds_ratio =
      interval.low > 0 && interval.low <= ratio * rounding && ratio <= interval.high * rounding;
  return holds_ratio ? std::optional(interval) : std::nullopt;
}

void add_stored_row(StoredResults& results, const std::string& name, const SortedJson& row,
                    const std::string& timing) try {
  StoredRun run{find_status(required_field<std::string>(row, "status")),
                stored_field<std::string>(row, "reason")};
  StoredInstance& instance = results.instances[name];
  if (instance.config.is_null()) {
    instance.family = stored_field<std::string>(row, "family");
    instance.config = ungrouped_config(Json(stored_field(row, "config", SortedJson::object())));
  }
  instance.tested = run.status.has_value();
  instance.passed = instance.passed || (run.status && is_pass(*run.status));
  if (run.status && is_failure(*run.status) && !instance.failure) {
    instance.failure = run.status;
    instance.reason = run.reason;
  }
  if (!stored_field<std::string>(row, "binary").empty()) {
    instance.costs["compile_seconds"] = stored_field<double>(row, "compile_seconds");
    for (const char* key : {"registers", "spills", "scratch_bytes"}) {
      if (const double cost = stored_field(row.at("resources"), key, -1.0); cost >= 0)
        instance.costs[key] = cost;
    }
  }
  if (row.at("problem").is_null()) return;

  if (const auto time = stored_field<double>(row, "time_ms"); time > 0) {
    run.latency_ms = {time, stored_field(row, "time_low_ms", time), stored_field(row, "time_high_ms", time),
                      stored_field<int>(row, "samples")};
    run.screening_ms = stored_field<double>(row, "screening_ms");
    run.screening_rough = stored_field<bool>(row, "screening_rough");
    run.baseline_ratio = stored_field<double>(row, "baseline_ratio");
    run.ratio_interval = stored_ratio_interval(row, run.baseline_ratio);
    run.device = stored_field<std::string>(row, "device");
    run.tensors = stored_field<std::string>(row, "tensors");
    if (!run.device.empty()) results.devices.insert(run.device);
    if (stored_field<std::string>(row, "kind") != "program") results.timing = timing;
  }
  StoredContest& contest =
      results.contests[fmt::format("{}{} {}", stored_field<std::string>(row, "group"),
                                   stored_field<std::string>(row, "kind") == "program" ? " (programs)" : "",
                                   stored_field<std::string>(row, "problem_key"))];
  if (contest.runs.empty()) {
    contest.group = stored_field<std::string>(row, "group");
    contest.problem = Json(row.at("problem"));
  }
  if (stored_field<int>(row, "rank") == 1) contest.winner = name;
  if (stored_field<bool>(row, "baseline")) contest.baselines.insert(name);
  contest.runs[name] = std::move(run);
} catch (const std::invalid_argument& error) {
  throw std::invalid_argument(fmt::format("{}: {}", name, error.what()));
} catch (const SortedJson::out_of_range& error) {
  throw std::invalid_argument(fmt::format("{}: {}", name, json_error_text(error)));
}

}  // namespace

StoredResults read_stored_results(const Path& path, const std::string& sweep) {
  StoredResults results{results_file(path)};
  const std::string text = decode_text(read_file(results.path), results.path.string());
  try {
    const SortedJson json = SortedJson::parse(text, nullptr, true, /*ignore_comments=*/true);
    const SortedJson& metadata = json.at("benchmark_metadata");
    results.arch = required_field<std::string>(metadata, "arch");
    results.partial = stored_field<bool>(metadata, "partial");
    results.screening_methods = stored_field<std::set<std::string>>(metadata, "screening_methods");
    // A file that does not say is from before there was a choice.
    const auto timing = stored_field(metadata, "timing", std::string(timing_name(Timing::back_to_back)));
    for (const char* key : {"kernel_results", "untested_kernels"}) {
      for (const SortedJson& row : json.at(key)) {
        const SortedJson& sweeps = row.at("sweeps");
        if (sweep.empty() || std::find(sweeps.begin(), sweeps.end(), sweep) != sweeps.end())
          add_stored_row(results, required_field<std::string>(row, "name"), row, timing);
      }
    }
  } catch (const std::invalid_argument& error) {
    throw InputError(fmt::format("{}: {}", results.path.string(), error.what()));
  } catch (const SortedJson::exception& error) {
    throw InputError(fmt::format("{}: not a results.json of KernelFarm's: {}", results.path.string(),
                                 json_error_text(error)));
  }
  return results;
}

}  // namespace kernelfarm
