#include "measure/worker/worker.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "core/error.hpp"
#include "core/hash.hpp"
#include "core/provenance.hpp"
#include "measure/verify/bad_check.hpp"
#include "measure/worker/client_watch.hpp"
#include "measure/worker/gpu_lock.hpp"

namespace kernelfarm {
namespace {

/// For the steps that are not the instance's: opening the device, and making inputs and references.
constexpr double preparation_seconds = 600;
constexpr double launches_in_a_limit = 1000;

/// A family's own reference may be slow, but it may also never end.
double reference_seconds(const TestCase& test_case, double run_timeout) {
  const double usual =
      test_case.tolerance() ? std::clamp(10 * run_timeout, 20.0, preparation_seconds) : preparation_seconds;
  return std::max(usual, run_timeout);
}

void apply(Run& run, const Verdict& verdict) {
  if (verdict.reason.empty() && run.status == Status::unverified) return;
  run.verification = verdict.verification;
  if (verdict.reason.empty()) return;
  run.status = Status::wrong;
  run.reason = verdict.reason;
}

Json cycles_json(const BankCycles::Count& count) {
  return {{"ideal", count.ideal}, {"conflicts", count.conflicts}};
}

Json failure(Status status, const std::string& reason) { return {{"status", status}, {"reason", reason}}; }

}  // namespace

Worker::Worker(const Target& target, int ordinal, Path verifier_path)
    : target_(target), ordinal_(ordinal), verifier_path_(std::move(verifier_path)) {}

bool Worker::serve(Channel& channel) {
  channel_ = &channel;
  subjects_.clear();
  trees_.clear();
  ++clients_;
  ClientWatch watch(channel.socket());
  while (const std::optional<Json> request = channel.receive()) {
    watch.set_busy(true);
    Json reply = answer(*request);
    watch.set_busy(false);
    ::alarm(0);
    if (entries_.empty()) gpu_lock_ = {};
    const Json& outcome = reply.contains("run") ? reply["run"] : reply;
    const bool spent = reply.value("spent", is_failure(outcome.value("status", Status::ok)));
    reply["spent"] = spent;
    if (!channel.send(reply) || spent) return !spent;
  }
  return true;
}

Json Worker::answer(const Json& request) {
  try {
    return act(request);
  } catch (const NoDevice& error) {
    return failure(Status::no_device, error.what());
  } catch (const Unsupported& error) {
    return failure(Status::unsupported, error.what());
  } catch (const InputError& error) {
    testbeds_.clear();
    return {{"input_error", error.what()}};
  } catch (const ReferenceFault& error) {
    return failure(Status::bad_check, error.what());
  } catch (const BadCheck& error) {
    // No kernel has run, and the testbed keeps the refusal for the family's other instances.
    return {{"status", Status::bad_check}, {"reason", error.what()}, {"spent", false}};
  } catch (const Deadlock& error) {
    return failure(Status::hung, error.what());
  } catch (const std::exception& error) {
    return failure(Status::crashed, error.what());
  }
}

Json Worker::act(const Json& request) {
  const std::string action = request.at("action");
  if (action == "sample" || action == "recheck") {
    Entry& entry = entries_.at(request.at("slot").get<int>());
    allow(entry.timeout);
    if (action == "sample") {
      entry.trial->record(request.at("sample_ms"));
      return {{"ms", entry.trial->sample_ms()}};
    }
    apply(entry.run, entry.trial->verify_recording());
    return {{"run", entry.run}};
  }

  if (action == "conditions") {
    allow(preparation_seconds);
    const DeviceConditions conditions = device_ ? device_->conditions() : DeviceConditions();
    return {{"throttled", conditions.throttled}, {"other_processes", conditions.other_processes}};
  }

  if (action == "leave") {
    allow(preparation_seconds);
    entries_.clear();
    testbeds_.clear();
    return Json::object();
  }

  if (!device_) {
    allow(preparation_seconds);
    // Making a context slows the kernels that another worker is timing.
    hold_gpu();
    allow(preparation_seconds);
    device_ = open_device(target_, ordinal_);
  }
  const DeviceInfo& info = device_->info();
  // Sent ahead, so that the record of a kernel that ends this process still says where it ran.
  static_cast<void>(channel_->send(
      {{"limit", preparation_seconds}, {"device", DeviceIdentity{info.name, info.id, info.driver}}}));
  Json reply{{"compute_units", info.compute_units}};
  if (action == "identify" && !target_.emulated) {
    reply["runtime_index"] = runtime_index(target_, ordinal_);
  } else if (action == "run") {
    reply["run"] = run(request);
  } else if (action == "enter") {
    Entry entry = load_and_verify(request, {});
    if (is_pass(entry.run.status)) entry.trial->record(request.at("sample_ms"));
    reply["run"] = entry.run;
    entries_[request.at("slot").get<int>()] = std::move(entry);
  }
  return reply;
}

void Worker::allow(double seconds, Json message) {
  // The client ends a step that overruns. The alarm is for when the client is suspended.
  ::alarm(seconds > 0 ? static_cast<unsigned>(std::min(seconds, 1e9)) + 3 : 0);
  message["limit"] = seconds;
  static_cast<void>(channel_->send(message));
}

void Worker::hold_gpu() {
  if (gpu_lock_ || target_.emulated) return;
  const std::string address = device_ ? device_->info().id : device_address(target_, ordinal_);
  allow(0);
  gpu_lock_ = lock_gpu(address);
}

void Worker::wait_to_end() {
  if (device_ && !gpu_lock_ && !target_.emulated) gpu_lock_ = lock_gpu(device_->info().id);
}

void Worker::make_room(std::size_t bytes) {
  for (const CachedTestbed& cached : testbeds_) bytes += cached.bytes;
  while (!testbeds_.empty() && bytes > device_->info().memory_bytes / 2) {
    // Tests go through their problems in one order, so the one that was used last is needed last. Dropping
    // the oldest would drop each just before its turn.
    const bool is_forgotten = testbeds_.back().last_client + 1 < clients_;
    const auto dropped = is_forgotten ? std::prev(testbeds_.end()) : testbeds_.begin();
    bytes -= dropped->bytes;
    testbeds_.erase(dropped);
  }
}

void Worker::give_testbed(Trial& trial, const Subject& subject, const RunOptions& options) {
  if (!verifier_)
    verifier_ = std::make_unique<Verifier>(*device_, target_.emulated ? "" : read_file(verifier_path_));
  const Workload& workload = trial.test_case()->workload();
  const Json& declared = subject.sweep().operation;
  const std::string key = json_text(Json::array(
      {trial.test_case()->identity(), declared.contains("reference") ? declared["reference"] : Json(),
       options, subject.tree().settings().timing}));
  const auto known = std::ranges::find(testbeds_, key, &CachedTestbed::key);
  if (known != testbeds_.end()) {
    testbeds_.splice(testbeds_.begin(), testbeds_, known);
  } else {
    make_room(Testbed::memory_needed(workload, device_->info()));
    testbeds_.push_front({key, Testbed::memory_held(workload, device_->info()),
                          std::make_shared<Testbed>(*verifier_, trial.test_case(), options, output_memory_)});
  }
  testbeds_.front().last_client = clients_;
  trial.use(testbeds_.front().testbed, [&] {
    allow(reference_seconds(*trial.test_case(), subject.sweep().run_timeout), {{"reference", sha256(key)}});
  });
}

const Subject& Worker::subject_of(const Json& request) {
  const std::pair<std::string, std::string> key(request.at("tree"), request.at("name"));
  const Tree& tree = trees_.try_emplace(key.first, key.first).first->second;
  tree.provenance().only_read();
  if (request.at("action") == "run" && !subjects_.contains(key)) subjects_.clear();
  return subjects_.try_emplace(key, tree, key.second).first->second;
}

Worker::Entry Worker::load_and_verify(const Json& request, const RunOptions& options) {
  const Subject& subject = subject_of(request);
  Entry entry{nullptr, subject.new_run(request.at("problem")), subject.sweep().run_timeout};
  hold_gpu();
  allow(entry.timeout);
  entry.trial =
      std::make_unique<Trial>(*device_, subject, request.at("problem"), request.value("dispatch", Json()));
  // A fault while it was loaded must not fall to the reference.
  device_->synchronize(device_->stream());
  allow(std::max(preparation_seconds, entry.timeout));
  try {
    give_testbed(*entry.trial, subject, options);
  } catch (const OutOfDeviceMemory&) {
    testbeds_.clear();
    output_memory_.reset();
    const std::size_t needed = Testbed::memory_needed(entry.trial->test_case()->workload(), device_->info());
    // A problem that should have fitted is a failure: something else holds the memory.
    if (needed <= device_->info().memory_bytes) throw;
    throw Unsupported(
        fmt::format("verifying this problem takes about {} MiB, more than the device has", needed >> 20));
  }
  allow(entry.timeout);
  const bool has_rival = best_ms_.contains(testbeds_.front().key);
  const Verdict verdict = entry.trial->verify(has_rival && options.warmup <= 0 && options.repeat <= 0);
  if (!entry.trial->test_case()->judges_answers()) entry.run.status = Status::unverified;
  if (options.verify != verify_nothing) apply(entry.run, verdict);
  return entry;
}

Run Worker::run(const Json& request) {
  const auto options = request.at("options").get<RunOptions>();
  Entry entry = load_and_verify(request, options);
  if (const std::optional<BankCycles> cycles = device_->bank_cycles()) {
    entry.run.lds_cycles = {{"reads", cycles_json(cycles->reads)}, {"writes", cycles_json(cycles->writes)}};
  }
  const CachedTestbed& cached = testbeds_.front();
  if (!options.output.empty())
    write_file_atomically(options.output, npy_bytes(cached.testbed->output().download()));
  if (target_.emulated || (!is_pass(entry.run.status) && !options.time_wrong_results)) return entry.run;

  // The limit is for a kernel, however many launches of it the user asks for.
  allow(entry.timeout * (1 + std::max(0, options.warmup + options.repeat) / launches_in_a_limit));
  const auto best = best_ms_.find(cached.key);
  const double best_ms = best != best_ms_.end() ? best->second : std::numeric_limits<double>::infinity();
  const bool verify = options.verify != verify_nothing && is_pass(entry.run.status);
  const auto [milliseconds, verdict, rough] = entry.trial->screen(options, best_ms, verify);
  if (verdict) apply(entry.run, *verdict);
  entry.run.rough = rough;
  // A baseline cannot win, so being far behind it rules nobody out.
  if (is_pass(entry.run.status) && !subject_of(request).instance().baseline)
    best_ms_[cached.key] = std::min(best_ms, milliseconds);
  if (is_pass(entry.run.status) || options.time_wrong_results)
    entry.run.performance = performance_of(entry.trial->test_case()->workload(), milliseconds);
  return entry.run;
}

}  // namespace kernelfarm
