#include "report/formats/rows.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace kernelfarm {
namespace {

template <class Value>
Json value_or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

/// Tile Engine's grouping of the parameters that it knows. The others stay as they are.
Json grouped_config(const Json& config) {
  const auto is_triple = [](const std::string& key, std::string_view stem) {
    return key.size() == stem.size() + 1 && key.starts_with(stem) &&
           std::string_view("mnk").find(key.back()) != std::string_view::npos;
  };
  Json grouped = Json::object();
  for (const auto& [key, value] : config.items()) {
    const char* section = nullptr;
    if (is_triple(key, "tile_")) section = "tile_sizes";
    if (is_triple(key, "warp_")) section = "warp_config";
    if (is_triple(key, "warp_tile_")) section = "warp_tile";
    if (is_triple(key, "pad_") || key == "persistent") section = "optimization_flags";
    if (section != nullptr && !config.contains(section)) {
      grouped[section][key] = value;
    } else {
      grouped[key == "datatype" ? "data_type" : key] = value;
    }
  }
  return grouped;
}

}  // namespace

Json ungrouped_config(const Json& grouped) {
  Json config = Json::object();
  for (const auto& [key, value] : grouped.items()) {
    if (value.is_object()) {
      config.update(value);
    } else {
      config[key] = value;
    }
  }
  // It may also have been the parameter's own name.
  if (config.contains("data_type")) config["datatype"] = Json(config["data_type"]);
  return config;
}

std::string_view Row::outcome() const { return run != nullptr ? status_name(run->status) : entry->outcome(); }

const std::string& Row::reason() const { return run != nullptr ? run->reason : entry->record.reason; }

const Performance* Row::performance() const {
  return placing != nullptr && placing->performance ? &*placing->performance : nullptr;
}

std::optional<std::size_t> Row::rank() const {
  if (placing == nullptr || entry->record.baseline || apart || contest->winner() == nullptr)
    return std::nullopt;
  return placing - contest->ranking.data() + 1;
}

std::optional<double> Row::baseline_ratio() const {
  if (placing == nullptr || !placing->final_ms) return std::nullopt;
  const std::vector<const Placing*> rivals = contest->rivals();
  return rivals.empty() ? std::nullopt : speed_ratio(*placing, *rivals.front());
}

Row row_of(const Report& report, const Contest& contest, const Placing& placing) {
  return {&report.results.entries[placing.entry], &report.run(placing), &contest, &placing};
}

std::vector<Row> rows_of(const Report& report) {
  std::vector<Row> rows;
  std::vector<std::size_t> first_rows;
  std::map<std::tuple<std::string_view, std::string_view, bool>, const Contest*> contests;
  for (const Contest& contest : report.contests)
    contests[{contest.group, contest.key, contest.programs}] = &contest;
  for (const Entry& entry : report.results.entries) {
    first_rows.push_back(rows.size());
    for (const Run& run : entry.record.runs)
      rows.push_back({&entry, &run, contests.at({run.group, run.key, entry.record.kind == "program"})});
    if (entry.record.runs.empty()) rows.push_back({&entry});
  }
  for (const Contest& contest : report.contests) {
    for (const std::vector<Placing>* placings : {&contest.ranking, &contest.apart, &contest.baselines}) {
      for (const Placing& placing : *placings) {
        Row& row = rows[first_rows[placing.entry] + placing.run];
        row = row_of(report, contest, placing);
        row.apart = placings == &contest.apart;
      }
    }
  }
  return rows;
}

std::vector<std::vector<Row>> rows_by_contest(const Report& report) {
  std::vector<std::vector<Row>> rows(report.contests.size());
  for (const Row& row : rows_of(report)) {
    if (row.contest != nullptr) rows[row.contest - report.contests.data()].push_back(row);
  }
  return rows;
}

Json own_type_string(const Record& record) {
  const std::string& text = record.type_string.empty() ? record.compile.type_string : record.type_string;
  return record.kind == "kernel" || text.empty() ? Json() : Json(text);
}

Json row_json(const Row& row) {
  static const Run no_run{.problem = nullptr};
  const Record& record = row.entry->record;
  const Run& run = row.run != nullptr ? *row.run : no_run;
  const Performance* figures = row.performance();
  const Estimate* final_ms = figures != nullptr && row.placing->final_ms ? &*row.placing->final_ms : nullptr;
  const auto figure = [&](double Performance::* member) {
    return figures != nullptr ? Json(figures->*member) : Json();
  };
  Json json;
  json["name"] = record.name;
  json["family"] = record.family;
  json["sweeps"] = row.entry->sweeps;
  json["kind"] = record.kind;
  json["baseline"] = record.baseline;
  json["status"] = row.outcome();
  json["reason"] = row.reason();
  json["group"] = run.group;
  json["problem_key"] = run.key;
  json["problem"] = run.problem;
  json["tensors"] = run.tensors;
  json["config"] = grouped_config(record.config);
  json["perf_result"] = figures != nullptr ? Json(*figures) : Json();
  json["time_ms"] = figure(&Performance::latency_ms);
  json["tflops"] = figure(&Performance::tflops);
  json["bandwidth_gb_s"] = figure(&Performance::bandwidth_gb_s);
  json["figure"] = figures == nullptr ? Json() : Json(final_ms != nullptr ? "final" : "screening");
  json["time_low_ms"] = final_ms != nullptr ? Json(final_ms->low) : Json();
  json["time_high_ms"] = final_ms != nullptr ? Json(final_ms->high) : Json();
  json["samples"] = final_ms != nullptr ? Json(final_ms->samples) : Json();
  json["screening_ms"] = run.performance ? Json(run.performance->latency_ms) : Json();
  json["screening_rough"] = run.rough;
  json["rank"] = value_or_null(row.rank());
  json["tied"] = final_ms != nullptr && row.placing->tied;
  json["baseline_ratio"] = value_or_null(row.baseline_ratio());
  const std::optional<Interval> ratio = final_ms != nullptr ? row.placing->ratio_interval : std::nullopt;
  json["baseline_ratio_low"] = ratio ? Json(ratio->low) : Json();
  json["baseline_ratio_high"] = ratio ? Json(ratio->high) : Json();
  json["max_error"] = run.verification ? Json(run.verification->max_error) : Json();
  json["device"] = record.device ? Json(record.device->name) : Json();
  if (final_ms != nullptr) json["device"] = row.contest->finals->device;
  json["compile_seconds"] = row.entry->stage == Stage::not_built ? Json() : Json(record.compile.seconds);
  for (const char* key : {"spills", "scratch_bytes"}) json[key] = record.compile.resources.value(key, Json());
  json["resources"] = record.compile.resources;
  json["type_string"] = own_type_string(record);
  json["binary"] = record.compile.binary;
  json["reproduce"] = run.reproduce;
  return json;
}

}  // namespace kernelfarm
