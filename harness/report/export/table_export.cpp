#include "report/export/table_export.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <ranges>
#include <set>
#include <span>

#include "core/error.hpp"
#include "core/hash.hpp"
#include "core/wording.hpp"
#include "report/export/gap_kernels.hpp"
#include "report/export/set_cover.hpp"
#include "report/formats/findings.hpp"
#include "runtime/core/target.hpp"
#include "runtime/operations/kernel_model.hpp"
#include "runtime/selection/released_kernels.hpp"

namespace kernelfarm {
namespace {

/// A kernel, with one split of K, that a tuned problem may choose.
struct Candidate {
  std::size_t entry;
  int split_k;
  std::optional<double> time_ms;
  bool comparable;   ///< measured in the same way as its problem's winner
  bool from_finals;  ///< its contest had finals, and the time is on their scale
};

/// The contests of one shape with different splits of K are one problem to the dispatcher.
struct TunedCandidates {
  TunedProblem problem;  ///< with no choices yet
  std::vector<Candidate> candidates;
};

/// A split of K that had no finals never passes one that had.
void put_best_first(std::vector<Candidate>& candidates) {
  std::ranges::stable_sort(candidates, {}, [](const Candidate& candidate) {
    return std::tuple(!candidate.from_finals, !candidate.time_ms, candidate.time_ms);
  });
  const Candidate best = candidates.front();
  for (Candidate& candidate : candidates) {
    if (!best.from_finals || candidate.from_finals) continue;
    candidate.comparable = false;
    if (candidate.time_ms) candidate.time_ms = std::max(candidate.time_ms, best.time_ms);
  }
}

/// The GPU that chose the winners. Throws InputError if there were several, since a table's times are
/// compared.
std::string tuning_device(const Report& report) {
  std::set<std::string> devices;
  for (const Contest& contest : report.contests) {
    if (contest.programs || contest.winner() == nullptr) continue;
    if (contest.winner()->final_ms) {
      devices.insert(contest.finals->device);
      continue;
    }
    devices.insert(report.record(*contest.winner()).device.value_or(DeviceIdentity()).name);
    for (const Placing& placing : contest.apart)
      devices.insert(report.record(placing).device.value_or(DeviceIdentity()).name);
  }
  if (devices.size() > 1) {
    throw InputError(
        fmt::format("the winners would be chosen by times from different GPUs ({}): run `kernelfarm report "
                    "--rerun` on one of them first",
                    fmt::join(devices, ", ")));
  }
  return devices.empty() ? "" : *devices.begin();
}

/// What the table lacks that a finished tree might have given it.
std::vector<std::string> shortcomings(const Report& report) {
  std::vector<std::string> warnings;
  const std::vector<std::string> unfinished = unfinished_lines(report.results);
  for (const std::string& gap : report.results.gaps) {
    if (report.results.merged)
      throw InputError(fmt::format("the table would be partial: {}{}{}", gap, unfinished.empty() ? "" : "; ",
                                   fmt::join(unfinished, "; ")));
    warnings.push_back("the table is partial: " + gap);
  }
  for (const std::string& line : unfinished)
    warnings.push_back("the tree is unfinished, so a better kernel may be missing: " + line);
  std::vector<std::string> unserved;
  std::size_t screened = 0;
  std::size_t crowded = 0;
  std::size_t disturbed = 0;
  for (const Contest& contest : report.contests) {
    if (contest.programs) continue;
    if (contest.winner() == nullptr) unserved.push_back(contest.group + ' ' + contest.key);
    if (contest.winner() != nullptr && contest.winner()->performance && !contest.finals) ++screened;
    if (contest.finals && contest.finals->left_out > 0) ++crowded;
    if (contest.finals && contest.finals->shared) ++disturbed;
  }
  if (!unserved.empty())
    warnings.push_back(fmt::format("the table leaves out {} that no instance passed: {}",
                                   counted(unserved.size(), "problem"), some_of(unserved, names_in_a_list)));
  if (screened > 0) {
    warnings.push_back(
        fmt::format("screening figures chose the winners of {} with no current finals: run "
                    "`kernelfarm report` on the GPU first",
                    counted(screened, "problem")));
  }
  if (crowded > 0) {
    warnings.push_back(
        fmt::format("the finals of {} had no room for all close instances: run `kernelfarm report --rerun` "
                    "with more --finals-seconds",
                    counted(crowded, "problem")));
  }
  if (disturbed > 0) {
    warnings.push_back(
        fmt::format("the finals of {} shared the GPU with another process: run `kernelfarm report` again",
                    counted(disturbed, "problem")));
  }
  warnings.insert(warnings.end(), report.notices.begin(), report.notices.end());
  return warnings;
}

/// All that tells a problem from the others of its group, but for the split of K.
TunedProblem tuned_problem(const std::string& group, const Operation& operation, const Problem& values) {
  TunedProblem problem{group};
  for (std::size_t index = 0; index < operation.keys().size(); ++index) {
    const KeyRole& key = operation.keys()[index];
    if (key.type == KeyRole::Type::stride && values[index] == 0) continue;
    if (const Json value = values.get(index, key); value.is_number_integer()) {
      problem.sizes[key.name] = value;
    } else {
      problem.settings[key.name] = json_text(value);
    }
  }
  return problem;
}

const Sweep& sweep_of(const Results& results, const Entry& entry) {
  return results.trees[entry.tree].sweep(entry.sweeps.at(0));
}

/// The instance's parameters and derived values.
Json values_of(const Results& results, const Entry& entry) {
  return results.trees[entry.tree].instance(entry.record.name).values();
}

std::unique_ptr<Operation> operation_of(const Results& results, const Entry& entry, const Json& problem) {
  const Sweep& sweep = sweep_of(results, entry);
  return make_operation({sweep.operation,
                         values_of(results, entry),
                         target_named(entry.record.arch),
                         {&problem, 1},
                         sweep.family,
                         sweep.family_directory + "/" + sweep.family_file});
}

/// What decides whether a kernel can be a fallback, and which is the better one.
struct Reach {
  bool every_shape = false;
  bool every_pointer = false;
  bool reproducible = false;
};

/// Chooses the kernels of one group, such as "gemm fp16 rcr".
class GroupExport {
 public:
  GroupExport(const Report& report, std::span<const Contest> contests, const ExportOptions& options)
      : report_(report), options_(options), group_(contests.front().group) {
    for (const Contest& contest : contests) add_contest(contest);
    // The selector takes the first problem of a shape, which must be the one with packed rows.
    std::ranges::stable_sort(problems_, {}, [](const auto& tuned) { return tuned.problem.sizes.size(); });
    for (TunedCandidates& problem : problems_) put_best_first(problem.candidates);
  }

  void add_to(ExportedTable& exported) {
    if (problems_.empty()) return;
    const std::vector<std::size_t> fallbacks = rank_fallbacks();
    std::set<std::size_t> kept = options_.within ? fewest(fallbacks, exported) : winners(fallbacks);
    if (!options_.within) fill_gaps(kept, exported.table.arch);
    add_kernels(kept, exported.table);
    const auto fallback = std::ranges::find_first_of(fallbacks, kept);
    if (fallback != fallbacks.end()) {
      exported.table.fallbacks[group_] = entry(*fallback).record.name;
    } else if (const char* advice = operation_->fallback_advice()) {
      exported.warnings.push_back(fmt::format(
          "{} has no fallback, so some shapes will be refused: add to the sweep {}", group_, advice));
    }
  }

 private:
  [[nodiscard]] const Entry& entry(std::size_t index) const { return report_.results.entries[index]; }

  /// Also adds the problems, with their choices among those kernels.
  void add_kernels(const std::set<std::size_t>& kept, DispatchTable& table) const {
    for (const std::size_t index : kept)
      table.kernels.push_back(table_kernel(report_.results, entry(index), group_));
    for (const TunedCandidates& problem : problems_) {
      TunedProblem& tuned = table.problems.emplace_back(problem.problem);
      for (const Candidate& candidate : problem.candidates) {
        if (kept.contains(candidate.entry))
          tuned.choices.push_back({entry(candidate.entry).record.name, candidate.split_k, candidate.time_ms});
      }
    }
  }

  [[nodiscard]] bool is_wanted(const Placing& placing) const {
    const auto matches = [&](const char* key, const std::string& wanted) {
      return wanted.empty() || report_.record(placing).config.value(key, Json()) == wanted;
    };
    return matches("datatype", options_.datatype) && matches("layout", options_.layout);
  }

  void add_contest(const Contest& contest) {
    std::vector<Placing> ranking = contest.ranking;
    std::erase_if(ranking, [&](const Placing& placing) { return !is_wanted(placing); });
    if (ranking.empty()) return;
    const Placing& winner = ranking.front();
    const Json& given = report_.run(winner).problem;
    operation_ = operation_of(report_.results, entry(winner.entry), given);
    const Problem values = operation_->read(given);
    TunedProblem tuned = tuned_problem(group_, *operation_, values);
    const auto [place, is_new] = places_.try_emplace({tuned.sizes, tuned.settings}, problems_.size());
    if (is_new) problems_.push_back({std::move(tuned)});
    std::optional<TableBaseline>& baseline = problems_[place->second].problem.baseline;
    for (const Placing* rival : contest.rivals()) {
      if (!winner.final_ms || (baseline && baseline->time_ms <= rival->final_ms->median)) continue;
      baseline = {report_.record(*rival).name, rival->final_ms->median};
    }
    for (const Placing& placing : ranking) {
      Candidate candidate{placing.entry,
                          values.split_k,
                          {},
                          placing.final_ms || !winner.final_ms,
                          winner.final_ms.has_value()};
      if (placing.performance) candidate.time_ms = placing.performance->latency_ms;
      if (candidate.time_ms && !candidate.comparable) {
        // A screening figure is brought to the scale of the finals, and never passes the winner.
        const double behind = *candidate.time_ms / report_.run(winner).performance->latency_ms;
        candidate.time_ms = winner.final_ms->median * std::max(1.0, behind);
      }
      problems_[place->second].candidates.push_back(candidate);
    }
  }

  const Reach& reach(std::size_t index) {
    const auto [known, is_new] = reaches_.try_emplace(index);
    if (!is_new || operation_->fallback_advice() == nullptr) return known->second;
    const TableKernel kernel = table_kernel(report_.results, entry(index), group_);
    const Json values = values_of(report_.results, entry(index));
    const auto model = make_model(
        *operation_, {kernel.kind == "module", kernel.code, "", kernel.operation, values, kernel.name});
    return known->second = {model->takes_every_shape(), model->takes_every_pointer(),
                            model->follows(dispatch::Strategy::reproducible)};
  }

  bool takes_odd_shapes(std::size_t index) { return reach(index).every_shape; }

  /// Kernels that take every shape: reproducible ones first, then by their mean distance from the winners.
  std::vector<std::size_t> rank_fallbacks() {
    std::map<std::size_t, std::pair<double, int>> distances;
    for (const TunedCandidates& problem : problems_) {
      for (const Candidate& candidate : problem.candidates) {
        if (!takes_odd_shapes(candidate.entry)) continue;
        auto& [sum, count] = distances[candidate.entry];
        sum += std::log(candidate.time_ms.value_or(1) / problem.candidates.front().time_ms.value_or(1));
        ++count;
      }
    }
    std::vector<std::size_t> fallbacks;
    fallbacks.reserve(distances.size());
    for (const auto& [index, distance] : distances) fallbacks.push_back(index);
    const auto is_total = [&](std::size_t index) { return reach(index).every_pointer; };
    if (std::ranges::any_of(fallbacks, is_total)) std::erase_if(fallbacks, std::not_fn(is_total));
    std::ranges::sort(fallbacks, {}, [&](std::size_t index) {
      return std::tuple(!reach(index).reproducible, distances[index].first / distances[index].second,
                        std::string_view(entry(index).record.name));
    });
    return fallbacks;
  }

  /// Beside each winner goes the best kernel that takes any shape, for those around the tuned one.
  std::set<std::size_t> winners(const std::vector<std::size_t>& fallbacks) {
    std::set<std::size_t> kept;
    if (!fallbacks.empty()) kept.insert(fallbacks.front());
    for (const auto& [problem, candidates] : problems_) {
      kept.insert(candidates.front().entry);
      const auto general = std::ranges::find_if(
          candidates, [&](const Candidate& other) { return takes_odd_shapes(other.entry); });
      if (general != candidates.end()) kept.insert(general->entry);
      for (const Candidate& candidate : candidates) {
        if (options_.all) kept.insert(candidate.entry);
      }
    }
    return kept;
  }

  /// Only a built-in operation can count the tiles of a shape that nobody has timed.
  void fill_gaps(std::set<std::size_t>& kept, const std::string& arch) const {
    constexpr std::size_t leaders = 24;  // of each problem
    if (problems_.size() < 2) return;
    std::set<std::size_t> considered = kept;
    for (const TunedCandidates& problem : problems_) {
      for (const Candidate& candidate : problem.candidates | std::views::take(leaders)) {
        const Entry& leader = entry(candidate.entry);
        if (candidate.time_ms && !built_in_name(sweep_of(report_.results, leader).operation).empty())
          considered.insert(candidate.entry);
      }
    }
    if (considered.size() == kept.size()) return;
    DispatchTable table{.arch = arch};
    add_kernels(considered, table);
    std::set<std::string> names;
    for (const std::size_t index : kept) names.insert(entry(index).record.name);
    names = with_gap_kernels(std::move(table), std::move(names));
    for (const std::size_t index : considered) {
      if (names.contains(entry(index).record.name)) kept.insert(index);
    }
  }

  std::set<std::size_t> fewest(const std::vector<std::size_t>& fallbacks, ExportedTable& exported) const {
    std::vector<std::vector<std::size_t>> needs;
    for (const auto& [problem, candidates] : problems_) {
      std::vector<std::size_t>& need = needs.emplace_back();
      std::set<std::size_t> seen;
      for (const Candidate& candidate : candidates) {
        const bool close =
            candidate.comparable && stays_within(candidate, candidates.front(), 1 + *options_.within);
        if (close && seen.insert(candidate.entry).second) need.push_back(candidate.entry);
      }
    }
    if (!fallbacks.empty()) needs.push_back(fallbacks);
    const Cover cover = smallest_cover(needs);
    if (!cover.proven)
      exported.warnings.push_back(group_ +
                                  ": the search for the fewest kernels was cut short, so fewer may do");
    return {cover.members.begin(), cover.members.end()};
  }

  static bool stays_within(const Candidate& candidate, const Candidate& best, double factor) {
    return candidate.time_ms.value_or(0) <= best.time_ms.value_or(0) * factor;
  }

  const Report& report_;
  const ExportOptions& options_;
  std::string group_;
  std::unique_ptr<Operation> operation_;  ///< of the latest contest's winner
  std::vector<TunedCandidates> problems_;
  std::map<std::pair<ProblemSizes, ProblemSettings>, std::size_t>
      places_;  ///< in problems_, until it is sorted
  std::map<std::size_t, Reach> reaches_;
};

}  // namespace

TableKernel table_kernel(const Results& results, const Entry& entry, const std::string& group) {
  const Record& record = entry.record;
  const Path binary = results.trees[entry.tree].paths().root / record.compile.binary;
  std::string code = read_file(binary);
  if (sha256(code) != record.compile.hash) {
    throw InputError(binary.string() +
                     ": not the binary that was compiled; remove its status.json and build again");
  }
  // Named by its contents, so that a table never finds a later export's binary under an old name.
  constexpr std::size_t hash_digits = 16;
  TableKernel kernel{
      .name = record.name,
      .group = group,
      .binary = "kernels/" + record.compile.hash.substr(0, hash_digits) + binary.extension().string(),
      .sha256 = record.compile.hash,
      .parameters = json_text(record.config),
      .code = std::move(code),
      .family = record.family,
      .kind = record.kind,
      .operation = sweep_of(results, entry).operation,
      .derived = results.trees[entry.tree].instance(record.name).derived};
  // How it was verified is of no use to an application. But a built-in operation with a reference of its own
  // is another operation, which must not get the built-in one's calls.
  if (kernel.operation.is_object()) kernel.operation.erase("tolerance");
  if (kernel.operation.contains("tensors")) kernel.operation.erase("reference");
  kernel.gemm = is_built_in_gemm(kernel);
  return kernel;
}

ExportedTable export_table(const Report& report, const ExportOptions& options) {
  ExportedTable exported{.warnings = shortcomings(report)};
  exported.table.arch = report.results.trees.front().settings().arch;
  exported.table.device = tuning_device(report);
  const auto is_verified = [](std::span<const Contest> group) {
    return std::ranges::none_of(group, &Contest::unverified);
  };
  // A call goes to the table's first group that takes it.
  std::vector<std::span<const Contest>> groups = contests_by_group(report);
  std::ranges::stable_partition(groups, is_verified);
  for (const std::span<const Contest> group : groups) {
    if (group.front().programs) continue;
    if (!is_verified(group)) {
      exported.warnings.push_back(group.front().group +
                                  (options.unverified ? " is exported, though nothing has checked its answers"
                                                      : " is left out: --unverified exports it"));
      if (!options.unverified) continue;
    }
    GroupExport(report, group, options).add_to(exported);
  }
  const auto timed = [](const TunedProblem& problem) { return problem.choices.front().time_ms.has_value(); };
  if (std::ranges::any_of(exported.table.problems, timed))
    exported.table.timing = timing_name(report.results.trees.front().settings().timing);
  return exported;
}

}  // namespace kernelfarm
