#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/files.hpp"
#include "core/status.hpp"
#include "runtime/core/json.hpp"

namespace kernelfarm {

constexpr int record_schema_version = 1;

/// What the compile launcher leaves in an instance's status file.
struct CompileResult {
  Status status = Status::ok;  ///< ok or one of compile_*
  double seconds = 0;          ///< of CPU, for the compiler's whole process tree
  std::string binary;          ///< relative to the tree; empty after a failure
  std::string hash;            ///< SHA-256 of the binary, or of the error after a failure
  std::string libraries;       ///< changes with a linked library: a shared one leaves the binary as it was
  std::string error;           ///< the first three `error:` lines, 500 characters at most
  std::string type_string;     ///< how the instance describes itself
  /// registers, spills, shared_bytes, matrix_instructions and the like, where they can be read.
  Json resources = Json::object();
};

struct Performance {
  double latency_ms = 0;
  double tflops = 0;
  double bandwidth_gb_s = 0;
};

/// The element furthest outside its bound.
struct WorstElement {
  std::vector<std::int64_t> index;
  std::string value;  ///< text, because JSON has no NaN
  double expected = 0;
  double bound = 0;
};

struct Verification {
  bool passed = false;
  std::string input;  ///< the input that failed: "exact", "random" or "given"
  std::int64_t elements = 0;
  std::int64_t wrong_elements = 0;
  std::int64_t non_zero = 0;
  std::int64_t stray_bytes = 0;  ///< changed outside the output
  bool input_changed = false;
  double max_error = 0;  ///< max |out - ref| / max |ref|
  std::optional<WorstElement> worst;
};

/// One instance on one problem.
struct Run {
  Json problem = Json::object();
  std::string key;    ///< names the problem's sizes: "m1024_n1024_k1024_splitk1"
  std::string group;  ///< "gemm fp16 rcr". Runs compete when both key and group are equal.
  Status status = Status::ok;
  std::string reason;
  std::string reproduce;                     ///< a command, to be run in the tree
  std::optional<Verification> verification;  ///< absent when nothing was checked
  std::optional<Performance> performance;    ///< a screening figure; absent when nothing was timed
  Json lds_cycles;                           ///< of one workgroup, with bank conflicts; null unless emulated
  std::string problem_id;                    ///< a hash of the problem as its sweep lists it
  std::string tensors;                       ///< "fp16[8,4] fp16[4] -> fp32[8]"; empty for a program
  bool reused = false;                       ///< an earlier test measured it
  bool rough = false;  ///< it was far behind another, so its figure is from the launches that verified it
};

struct DeviceIdentity {
  std::string name;
  std::string id;  ///< tells two cards of one model apart
  std::string driver;
};

/// results/<name>.json
struct Record {
  int schema_version = record_schema_version;
  std::string name;
  std::string family;
  std::string kind;
  std::string arch;
  bool baseline = false;
  Json config = Json::object();
  Status status = Status::ok;
  std::string reason;
  std::string type_string;  ///< the compile result's, or what a `program` printed
  CompileResult compile;
  std::string fingerprint;  ///< RecordStore::fingerprint when the record was made
  std::optional<DeviceIdentity> device;
  std::string timing_method;
  std::string harness;  ///< tells builds of the harness and the verifier apart
  bool reused = false;  ///< all its runs are
  std::vector<Run> runs;
};

/// Gives a record with runs its status and reason: those of the first failure, else of the first pass.
void summarise_runs(Record& record);

std::set<std::string> problem_ids_of(const Record& record);

void to_json(Json& json, Status status);
void from_json(const Json& json, Status& status);
void to_json(Json& json, const CompileResult& self);
void from_json(const Json& json, CompileResult& self);
void to_json(Json& json, const Performance& self);
void from_json(const Json& json, Performance& self);
void to_json(Json& json, const WorstElement& self);
void from_json(const Json& json, WorstElement& self);
void to_json(Json& json, const Verification& self);
void from_json(const Json& json, Verification& self);
void to_json(Json& json, const Run& self);
void from_json(const Json& json, Run& self);
void to_json(Json& json, const DeviceIdentity& self);
void from_json(const Json& json, DeviceIdentity& self);
void to_json(Json& json, const Record& self);
void from_json(const Json& json, Record& self);

}  // namespace kernelfarm
