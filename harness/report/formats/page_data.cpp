#include "report/formats/page_data.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_map>

#include "core/wording.hpp"
#include "report/formats/findings.hpp"
#include "report/formats/parameters.hpp"
#include "report/formats/standings.hpp"

namespace kernelfarm {
namespace {

/// Texts that repeat (statuses, errors, commands) are stored once, and named by number.
class TextTable {
 public:
  std::size_t number_of(std::string_view text) {
    const auto [place, is_new] = numbers_.try_emplace(std::string(text), texts_.size());
    if (is_new) texts_.push_back(place->first);
    return place->second;
  }

  [[nodiscard]] const std::vector<std::string>& texts() const { return texts_; }

 private:
  std::unordered_map<std::string, std::size_t> numbers_;
  std::vector<std::string> texts_;
};

/// Five significant digits keep the page small.
Json rounded(double value) {
  if (value <= 0) return value;
  const double scale = std::pow(10, 4 - std::floor(std::log10(value)));
  return std::round(value * scale) / scale;
}

Json rounded_or_null(const std::optional<double>& value) { return value ? rounded(*value) : Json(); }

Json object_of(std::initializer_list<std::pair<const char*, Json>> members) {
  Json object = Json::object();
  for (const auto& [key, value] : members) object[key] = value;
  return object;
}

Json instance_columns(const Entry& entry) {
  const Record& record = entry.record;
  const Json& resources = record.compile.resources;
  return Json::array({record.name, record.baseline ? 1 : 0, resources.value("registers", Json()),
                      resources.value("spills", Json()), resources.value("scratch_bytes", Json()),
                      entry.stage == Stage::not_built ? Json() : rounded(record.compile.seconds),
                      own_type_string(record), shapes_text(record.config)});
}

/// Why a run that passed has no rank.
std::string why_unranked(const Row& row) {
  const Record& record = row.entry->record;
  if (row.apart) return "not ranked: its figure is of another kind";
  const bool is_out = row.run != nullptr && is_pass(row.run->status) && row.placing == nullptr;
  return is_out && is_instance_fault(record.status)
             ? fmt::format("not ranked: {} on another problem", status_name(record.status))
             : "";
}

Json row_columns(const Report& report, const Row& row, const Json& cause, TextTable& table) {
  // The name is cut out of the command, which is then the same for all rows of a problem.
  const std::string& name = row.entry->record.name;
  std::string command = row.run != nullptr ? row.run->reproduce : "";
  if (const std::size_t place = command.find(name); place != std::string::npos) {
    command.replace(place, name.size(), "\n");
  }
  Json columns = Json::array({row.entry - report.results.entries.data(),
                              row.contest != nullptr ? Json(row.contest - report.contests.data()) : Json(),
                              table.number_of(row.outcome()), table.number_of(row.reason()),
                              table.number_of(why_unranked(row)), table.number_of(command), cause,
                              row.rank().value_or(0)});
  const Performance* figures = row.performance();
  if (figures == nullptr) return columns;
  for (const double figure : {figures->latency_ms, figures->tflops, figures->bandwidth_gb_s})
    columns.push_back(rounded(figure));
  if (const std::optional<Estimate>& final_ms = row.placing->final_ms) {
    const std::optional<double> ratio = row.baseline_ratio();
    columns.insert(columns.end(),
                   {rounded(final_ms->low), rounded(final_ms->high), row.placing->tied ? 1 : 0,
                    rounded_or_null(ratio), table.number_of(ratio ? ratio_verdict(*ratio) : "")});
  }
  return columns;
}

Json sweep_facts(const Results& results, const Sweep& sweep) {
  std::vector<std::pair<std::string, std::int64_t>> removed;
  removed.reserve(sweep.rules.size());
  for (const RuleCount& rule : sweep.rules) removed.emplace_back("rule " + rule.name, rule.removed);
  removed.emplace_back("the name filter", sweep.filtered_out);
  removed.emplace_back("sampling or search", sweep.sampled_out);
  removed.emplace_back("other shards", sweep.sharded_out);
  std::erase_if(removed, [](const auto& part) { return part.second == 0; });
  return object_of({{"name", sweep.name},
                    {"points", sweep.points},
                    {"removed", removed},
                    {"outcomes", outcome_counts(results, &sweep)}});
}

Json group_facts(const Report& report, std::span<const Contest> group) {
  Json means = Json::array();
  for (const MeanRatio& mean : mean_ratios(report, group)) {
    means.push_back(object_of({{"baseline", mean.baseline},
                               {"problems", mean.problems},
                               {"losses", mean.losses},
                               {"ratio", rounded(mean.geometric_mean)},
                               {"verdict", ratio_verdict(mean.geometric_mean)},
                               {"lowest", rounded(mean.lowest)},
                               {"lowestIn", mean.lowest_in - report.contests.data()}}));
  }
  return object_of({{"name", group_title(group.front())}, {"means", means}});
}

/// Each value as [its place, instances, the highest figure, the usual one].
Json effects_json(const std::vector<ParameterColumn>& columns, const std::vector<InstanceFigure>& figures,
                  double ParameterEffect::Value::* usual = &ParameterEffect::Value::median) {
  Json effects = Json::array();
  for (const ParameterEffect& effect : parameter_effects(columns, figures)) {
    Json values = Json::array();
    for (const ParameterEffect::Value& value : effect.values)
      values.push_back(
          Json::array({value.value, value.instances, rounded(value.most), rounded(value.*usual)}));
    effects.push_back(Json::array({effect.column, std::move(values)}));
  }
  return effects;
}

/// The effects of the parameters on what does not depend on a problem.
Json build_effects(const Results& results, const std::vector<ParameterColumn>& columns) {
  std::map<std::string, std::vector<InstanceFigure>> measures;
  for (std::size_t index = 0; index < results.entries.size(); ++index) {
    const Entry& entry = results.entries[index];
    if (entry.record.baseline || entry.stage == Stage::not_built) continue;
    const CompileResult& compile = entry.record.compile;
    for (const char* key : {"registers", "spills", "scratch_bytes"}) {
      if (const Json figure = compile.resources.value(key, Json()); figure.is_number())
        measures[key].push_back({index, figure.get<double>()});
    }
    measures["compile_seconds"].push_back({index, compile.seconds});
    measures["failures"].push_back({index, entry.failed() ? 100.0 : 0.0});
  }
  using Value = ParameterEffect::Value;
  Json effects = Json::object();
  for (const auto& [name, figures] : measures)
    effects[name] = effects_json(columns, figures, name == "failures" ? &Value::mean : &Value::median);
  return effects;
}

Json contest_facts(const Report& report, const std::vector<ParameterColumn>& columns, const Contest& contest,
                   std::span<const Row> rows) {
  Json rivals = Json::array();
  for (const Placing* rival : contest.rivals()) {
    const double ratio = *speed_ratio(*contest.winner(), *rival);
    rivals.push_back(object_of({{"name", report.record(*rival).name},
                                {"ms", rounded(rival->final_ms->median)},
                                {"tflops", rounded(rival->performance->tflops)},
                                {"ratio", rounded(ratio)},
                                {"verdict", ratio_verdict(ratio)}}));
  }
  const Placing* winner = contest.winner();
  const Performance figures = winner != nullptr ? winner->performance.value_or(Performance()) : Performance();
  return object_of(
      {{"group", group_title(contest)},
       {"key", contest.key},
       {"telling", winner != nullptr ? telling_parameters(report, columns, contest, rows) : ""},
       {"ties", std::max<std::ptrdiff_t>(std::ranges::count_if(contest.ranking, &Placing::tied) - 1, 0)},
       {"intensity",
        rounded(figures.bandwidth_gb_s > 0 ? 1000 * figures.tflops / figures.bandwidth_gb_s : 0)},
       {"rivals", rivals},
       {"whyNoRatio", why_no_ratio(report, contest, rows)},
       {"warnings", contest_warnings(contest)},
       {"effects", effects_json(columns, speeds_against_winner(report, contest))}});
}

/// Sets "causes", "rows" and the "texts" that these name.
void add_rows(Json& data, const Report& report) {
  // By the run, or by the entry that has none.
  std::unordered_map<const void*, std::size_t> cause_of;
  Json causes = Json::array();
  for (const FailureCause& cause : failure_causes(report.results)) {
    for (const std::size_t entry : cause.entries) cause_of[&report.results.entries[entry]] = causes.size();
    for (const Run* run : cause.runs) cause_of[run] = causes.size();
    causes.push_back(object_of(
        {{"status", cause.status}, {"message", cause.message}, {"instances", cause.entries.size()}}));
  }
  TextTable table;
  Json rows = Json::array();
  for (const Row& row : rows_of(report)) {
    const auto cause = row.run != nullptr ? cause_of.find(row.run) : cause_of.find(row.entry);
    rows.push_back(row_columns(report, row, cause != cause_of.end() ? Json(cause->second) : Json(), table));
  }
  data["causes"] = std::move(causes);
  data["texts"] = table.texts();
  data["rows"] = std::move(rows);
}

/// "gemm_hopper, conv_halo and 2 more on NVIDIA H100"
std::string report_title(const Results& results) {
  constexpr std::size_t most_names = 3;
  std::vector<std::string> names;
  for (const Sweep& sweep : results.sweeps) {
    if (!outcome_counts(results, &sweep).empty() && std::ranges::count(names, sweep.name) == 0)
      names.push_back(sweep.name);
  }
  const std::vector<std::string> devices = device_names(results);
  return fmt::format("{} {}", names.empty() ? "A sweep" : some_of(names, most_names),
                     devices.empty() ? "for " + results.trees.front().settings().arch
                                     : fmt::format("on {}", fmt::join(devices, " and ")));
}

}  // namespace

Json page_data(const Report& report) {
  const Results& results = report.results;
  const std::vector<ParameterColumn> columns = parameter_columns(results);
  const std::vector<std::vector<Row>> rows = rows_by_contest(report);
  const std::optional<Timing> timing = timing_of(results);
  Json data = object_of({{"title", report_title(results)},
                         {"arch", results.trees.front().settings().arch},
                         {"devices", device_names(results)},
                         {"timing", timing ? Json(*timing) : Json()},
                         {"made", timestamp()},
                         {"caveats", caveats(report)},
                         {"counts", outcome_counts(results)},
                         {"searches", searches_json(report)},
                         {"effects", build_effects(results, columns)}});
  for (const char* list : {"sweeps", "groups", "contests", "parameters", "instances"})
    data[list] = Json::array();
  for (const Sweep& sweep : results.sweeps) data["sweeps"].push_back(sweep_facts(results, sweep));
  for (const std::span<const Contest> group : contests_by_group(report))
    data["groups"].push_back(group_facts(report, group));
  for (std::size_t contest = 0; contest < rows.size(); ++contest)
    data["contests"].push_back(contest_facts(report, columns, report.contests[contest], rows[contest]));
  for (const ParameterColumn& column : columns)
    data["parameters"].push_back(
        object_of({{"name", column.name}, {"values", column.values}, {"places", column.value_of}}));
  for (const Entry& entry : results.entries) data["instances"].push_back(instance_columns(entry));
  add_rows(data, report);
  return data;
}

}  // namespace kernelfarm
