#include "core/record.hpp"

#include <algorithm>
#include <limits>

#include "core/error.hpp"
#include "runtime/core/json_fields.hpp"

namespace kernelfarm {

void summarise_runs(Record& record) {
  auto failed = std::ranges::find_if(record.runs, is_instance_fault, &Run::status);
  if (failed == record.runs.end()) failed = std::ranges::find_if(record.runs, is_failure, &Run::status);
  const auto passed = std::ranges::find_if(record.runs, is_pass, &Run::status);
  const Run& telling = failed != record.runs.end()   ? *failed
                       : passed != record.runs.end() ? *passed
                                                     : record.runs.front();
  record.status = telling.status;
  const bool name_problem =
      record.runs.size() > 1 && !is_pass(telling.status) && telling.status != Status::no_device;
  record.reason = name_problem ? telling.key + ": " + telling.reason : telling.reason;
}

std::set<std::string> problem_ids_of(const Record& record) {
  std::set<std::string> ids;
  for (const Run& run : record.runs) ids.insert(run.problem_id);
  return ids;
}

void to_json(Json& json, Status status) { json = status_name(status); }

void from_json(const Json& json, Status& status) {
  const std::optional<Status> known = find_status(plain_text(json));
  if (!known) throw InputError("unknown status " + json_text(json));
  status = *known;
}

KERNELFARM_JSON_FIELDS(CompileResult) {
  field("status", self.status);
  field("seconds", self.seconds);
  field("binary", self.binary);
  field("hash", self.hash);
  field("libraries", self.libraries);
  field("error", self.error);
  field("type_string", self.type_string);
  field("resources", self.resources);
}

KERNELFARM_JSON_FIELDS(Performance) {
  field("latency(ms)", self.latency_ms);
  field("tflops(TFlops)", self.tflops);
  field("bandwidth(GB/s)", self.bandwidth_gb_s);
}

KERNELFARM_JSON_FIELDS(WorstElement) {
  field("index", self.index);
  field("value", self.value);
  field("expected", self.expected);
  field("bound", self.bound);
}

KERNELFARM_JSON_FIELDS(Verification) {
  field("passed", self.passed);
  field("input", self.input);
  field("elements", self.elements);
  field("wrong_elements", self.wrong_elements);
  field("non_zero", self.non_zero);
  field("stray_bytes", self.stray_bytes);
  field("input_changed", self.input_changed);
  field("max_error", self.max_error);
  // JSON has no infinity, and the default would turn the worst error into none.
  if constexpr (std::is_same_v<Visitor, FieldReader>) {
    if (field.json.value("max_error", Json(0)).is_null())
      self.max_error = std::numeric_limits<double>::infinity();
  }
  field("worst", self.worst);
}

KERNELFARM_JSON_FIELDS(Run) {
  field("problem", self.problem);
  field("key", self.key);
  field("group", self.group);
  field("status", self.status);
  field("reason", self.reason);
  field("reproduce", self.reproduce);
  field("verification", self.verification);
  field("perf_result", self.performance);
  field("lds_cycles", self.lds_cycles);
  field("problem_id", self.problem_id);
  field("tensors", self.tensors);
  field("reused", self.reused);
  field("rough", self.rough);
}

KERNELFARM_JSON_FIELDS(DeviceIdentity) {
  field("name", self.name);
  field("id", self.id);
  field("driver", self.driver);
}

KERNELFARM_JSON_FIELDS(Record) {
  field("schema_version", self.schema_version);
  field("name", self.name);
  field("family", self.family);
  field("kind", self.kind);
  field("arch", self.arch);
  field("baseline", self.baseline);
  field("config", self.config);
  field("status", self.status);
  field("reason", self.reason);
  field("type_string", self.type_string);
  field("compile", self.compile);
  field("fingerprint", self.fingerprint);
  field("device", self.device);
  field("timing_method", self.timing_method);
  field("harness", self.harness);
  field("reused", self.reused);
  field("runs", self.runs);
}

}  // namespace kernelfarm
