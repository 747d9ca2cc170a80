#include "core/tree.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <type_traits>

#include "core/error.hpp"
#include "core/hash.hpp"
#include "core/provenance.hpp"
#include "runtime/core/json_fields.hpp"
#include "runtime/core/spelling.hpp"
#include "runtime/core/target.hpp"

namespace kernelfarm {
namespace {

template <class Stored>
Stored read_stored(const Path& path) {
  const Json json = read_json(path);
  try {
    return json.get<Stored>();
  } catch (const InputError& error) {
    throw InputError(path.string() + ": " + error.what());
  }
}

template <class Stored>
std::optional<Stored> read_stored_if_whole(const Path& path) {
  if (!std::filesystem::exists(path)) return std::nullopt;
  try {
    return read_stored<Stored>(path);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

/// For the files that configuring writes.
template <class Stored>
Stored read_configured(const Path& path) {
  try {
    return read_stored<Stored>(path);
  } catch (const InputError& error) {
    throw InputError(std::string(error.what()) + " (building the tree writes it again)");
  }
}

std::vector<std::string> supports_of(const Provenance& provenance, const Instance& instance) {
  return provenance.settings("supports " + instance.sweeps.front() + ' ' + instance.family);
}

}  // namespace

std::string_view timing_name(Timing timing) { return timing == Timing::spaced ? "spaced" : "back_to_back"; }

void to_json(Json& json, Timing timing) { json = timing_name(timing); }

void from_json(const Json& json, Timing& timing) {
  const auto name = json.get<std::string>();
  timing = name == timing_name(Timing::spaced) ? Timing::spaced : Timing::back_to_back;
  if (name != timing_name(timing)) throw InputError("\"" + name + "\" is not spaced or back_to_back");
}

Json Instance::values() const {
  Json all = config;
  all.update(derived);
  return all;
}

bool is_of_kind(const Json& parameters, const Json& kind) {
  for (const auto& [name, value] : kind.items()) {
    if (parameters.contains(name) && parameters[name] != value) return false;
  }
  return true;
}

std::vector<const Json*> problems_run_by(const Instance& instance, const Sweep& sweep) {
  std::vector<const Json*> problems;
  for (std::size_t index = 0; index < sweep.problems.size(); ++index) {
    if (index >= sweep.problem_kinds.size() || (is_of_kind(instance.config, sweep.problem_kinds[index]) &&
                                                is_of_kind(instance.derived, sweep.problem_kinds[index])))
      problems.push_back(&sweep.problems[index]);
  }
  return problems;
}

KERNELFARM_JSON_FIELDS(TreeSettings) {
  field("arch", self.arch);
  field("arch_source", self.arch_source);
  field("require_gpu", self.require_gpu);
  field("rerun", self.rerun);
  field("timing", self.timing);
  field("allow", self.allow);
  field("shard", self.shard);
  field("sweeps", self.sweeps);
  if constexpr (std::is_same_v<Visitor, FieldReader>) {
    if (find_target(self.arch) == nullptr) throw InputError("arch: unknown GPU target \"" + self.arch + '"');
  }
}

KERNELFARM_JSON_FIELDS(RuleCount) {
  field("name", self.name);
  field("removed", self.removed);
}

KERNELFARM_JSON_FIELDS(Sweep) {
  field("name", self.name);
  field("family", self.family);
  field("family_directory", self.family_directory);
  field("family_file", self.family_file);
  field("operation", self.operation);
  field("problem_defaults", self.problem_defaults);
  field("problem_keys", self.problem_keys);
  field("problems", self.problems);
  field("problem_kinds", self.problem_kinds);
  field("compile_timeout", self.compile_timeout);
  field("run_timeout", self.run_timeout);
  field("points", self.points);
  field("rules", self.rules);
  field("filtered_out", self.filtered_out);
  field("sampled_out", self.sampled_out);
  field("sharded_out", self.sharded_out);
  field("selected", self.selected);
  field("names_digest", self.names_digest);
}

KERNELFARM_JSON_FIELDS(Instance) {
  field("name", self.name);
  field("family", self.family);
  field("kind", self.kind);
  field("baseline", self.baseline);
  field("needs_gpu", self.needs_gpu);
  field("sweeps", self.sweeps);
  field("config", self.config);
  field("derived", self.derived);
  if constexpr (std::is_same_v<Visitor, FieldReader>) {
    if (self.sweeps.empty()) throw InputError("sweeps: an instance belongs to at least one");
  }
}

Tree::Tree(const Path& root) : paths_{std::filesystem::weakly_canonical(std::filesystem::absolute(root))} {
  if (!std::filesystem::exists(paths_.settings())) {
    throw InputError(root.string() + ": not a KernelFarm build tree (it has no instances/tree.json)");
  }
  settings_ = read_configured<TreeSettings>(paths_.settings());
  provenance_ = std::make_shared<Provenance>(paths_);
}

std::optional<Path> Tree::find_root(const Path& path) {
  for (Path folder = std::filesystem::absolute(path).lexically_normal();; folder = folder.parent_path()) {
    std::error_code not_a_folder;
    if (std::filesystem::exists(TreePaths{folder}.settings(), not_a_folder)) return folder;
    if (!folder.has_relative_path()) return std::nullopt;
  }
}

const Sweep& Tree::sweep(const std::string& name) const {
  const auto known = sweeps_.find(name);
  if (known != sweeps_.end()) return known->second;
  return sweeps_.emplace(name, read_configured<Sweep>(paths_.sweep(name))).first->second;
}

std::vector<std::string> Tree::instance_names() const {
  const std::string index = read_file(paths_.index());
  for (const MadeFrom& fact : provenance_->configuration()) {
    if (paths_.root / fact.path == paths_.index() && fact.content != sha256(index))
      throw InputError(paths_.index().string() + ": is damaged (building the tree writes it again)");
  }
  return split_list(index, "\n");
}

Instance Tree::instance(const std::string& name) const {
  return read_configured<Instance>(paths_.instance(name));
}

Tree::Verdict Tree::judge(const std::string& name) const {
  const auto out_of_date = [](const std::string& change) {
    return Verdict{.obstacle = "out of date: " + change};
  };
  if (!std::filesystem::exists(paths_.status(name))) return {.obstacle = "not built yet"};
  const std::optional<CompileResult> result = read_stored_if_whole<CompileResult>(paths_.status(name));
  if (!result) return out_of_date("its status.json is damaged");

  const Path list = TreePaths::inputs_in(paths_.folder(name));
  if (!provenance_->has_configuration() && !std::filesystem::exists(list)) {
    // Release 0.1.0 kept no list of inputs, and reported a tree whose binaries had been removed.
    const std::string binary = provenance_->digest(paths_.root / result->binary);
    return binary.empty() || binary == result->hash ? Verdict{result}
                                                    : out_of_date(result->binary + " has changed");
  }
  const std::optional<InputList> inputs = read_input_list(list);
  if (!inputs) return out_of_date("its inputs.txt is missing or damaged");
  std::string change = provenance_->first_change_in_shared(paths_.configuration());
  if (change.empty()) change = provenance_->first_change(*inputs);
  if (!change.empty()) return out_of_date(change);

  const Instance built = instance(name);
  const auto options = std::ranges::find(*inputs, MadeFrom::Kind::options, &MadeFrom::kind);
  if (options == inputs->end() || options->content != provenance_->setting("options " + built.sweeps.at(0)))
    return out_of_date("the sweep's options have changed");
  return result->status == Status::ok ? judge_supports(built, *result) : Verdict{result};
}

Tree::Verdict Tree::judge_supports(const Instance& instance, CompileResult result) const {
  for (const std::string& support : supports_of(*provenance_, instance)) {
    const std::string role = support == "verifier" ? "the verifier" : "its reference";
    if (!std::filesystem::exists(paths_.support_status(support)))
      return {.obstacle = role + " is not built yet"};
    const std::string change =
        provenance_->first_change_in_shared(TreePaths::inputs_in(paths_.support_folder(support)));
    if (!change.empty()) return {.obstacle = fmt::format("{} is out of date: {}", role, change)};
    if (std::filesystem::exists(paths_.support_binary(support))) continue;
    const auto failure = read_stored<CompileResult>(paths_.support_status(support));
    result.status = Status::bad_check;
    result.error = failure.error;
    result.hash = failure.hash;
    result.binary.clear();
  }
  return {result};
}

std::optional<CompileResult> Tree::compile_result(const std::string& name) const {
  return judge(name).result;
}

std::string Tree::why_not_built(const std::string& name) const { return judge(name).obstacle; }

Path Tree::reference(const Instance& instance) const {
  for (const std::string& support : supports_of(*provenance_, instance)) {
    if (support != "verifier") return paths_.support_binary(support);
  }
  return paths_.support_binary(instance.family + ".reference");
}

std::string Tree::harness_digest() const {
  // Through /proc, so that it is the program that runs even after its file has been replaced.
  return sha256(provenance_->digest("/proc/self/exe") + ' ' + provenance_->digest(paths_.verifier()));
}

}  // namespace kernelfarm
