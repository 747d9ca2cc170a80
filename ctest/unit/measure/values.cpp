#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <memory>
#include <numeric>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "../refusal.hpp"
#include "../scratch_folder.hpp"
#include "measure/verify/bad_check.hpp"
#include "measure/verify/declared_fill.hpp"
#include "measure/verify/testbed.hpp"
#include "runtime/device/host_memory.hpp"
#include "runtime/operations/declared/declaration.hpp"

namespace kernelfarm {
namespace {

constexpr int length = 1000;
const Json names{{"n", length}};

const Target& emulated() { return target_named("emu-gfx942"); }

TensorValues values_of(const char* text, NumberFormat format) {
  return TensorValues::read({Json::parse(text), names, "values"}, format, "");
}

NpyArray filled(const TensorValues& values, NumberFormat format, std::uint64_t seed = 1) {
  const std::unique_ptr<Device> host = open_host_memory(emulated());
  Verifier verifier(*host, {});
  const GuardedTensor tensor(*host, {"x", format, {length}}, GuardedTensor::input_guard);
  fill_as_declared(verifier, tensor, values, seed);
  return tensor.download();
}

NpyArray filled(const char* text, NumberFormat format) { return filled(values_of(text, format), format); }

using Tensors = std::span<void* const>;
using Update = std::function<void(Tensors tensors)>;

/// Its tensors are w and then x, which starts as `start`.
class UpdatingCase final : public TestCase {
 public:
  UpdatingCase(NumberFormat format, const char* start, double absolute, Update update)
      : TestCase(declare(format), Json::object(), nullptr), update_(std::move(update)) {
    tolerance_ = {.absolute = absolute};
    declared_values_.emplace("x", values_of(start, format));
  }

  [[nodiscard]] NumberFormat reference_format(const TensorSpec& output) const override {
    return output.format;
  }

  void reference(Verifier& /*verifier*/, std::span<const verifier::TensorView> inputs,
                 std::span<const verifier::Expectation> outputs) const override {
    update_(std::vector{inputs[0].data, outputs[0].values});
  }

 private:
  static std::unique_ptr<Operation> declare(NumberFormat format) {
    const Json tensors{{"w", {{"type", "fp32"}, {"shape", length}}},
                       {"x", {{"type", format_name(format)}, {"shape", length}, {"output", true}}}};
    return make_operation({{{"tensors", tensors}}, Json::object(), emulated()});
  }

  Update update_;
};

struct UpdatingKernel final : Launcher {
  explicit UpdatingKernel(Update given) : update(std::move(given)) {}
  void launch(Tensors tensors) override { update(tensors); }
  Update update;
};

/// x[index] = step(x[index], w[index]), for the first `count`.
template <class Element>
Update each(auto step, int count = length) {
  return [=](Tensors tensors) {
    auto* x = static_cast<Element*>(tensors[1]);
    for (int index = 0; index < count; ++index)
      x[index] = step(x[index], static_cast<float*>(tensors[0])[index]);
  };
}

const auto times = [](float x, float w) { return x * w; };
constexpr const char* around_one = R"({"uniform": [0.5, 2]})";

/// The refusal of the check, or else why the kernel is wrong.
std::string verdict_on(const Update& kernel, const Update& reference, const char* start = around_one,
                       double absolute = 1e-6, NumberFormat format = NumberFormat::fp32) {
  const std::unique_ptr<Device> host = open_host_memory(emulated());
  Verifier verifier(*host, {});
  SharedOutputMemory shared;
  Testbed testbed(verifier, std::make_shared<UpdatingCase>(format, start, absolute, reference), {}, shared);
  try {
    testbed.prepare({}, [] {});
  } catch (const BadCheck& refusal) {
    return std::string("refused: ") + refusal.what();
  }
  UpdatingKernel launcher(kernel);
  return testbed.verify(launcher).reason;
}

void check_holds(const std::string& said, const std::string& part) {
  INFO("it said: ", said);
  CHECK(said.find(part) != std::string::npos);
}

TEST_CASE("a tensor is filled as its values say") {
  CHECK(filled("2.5", NumberFormat::fp16).values == std::vector<double>(length, 2.5));
  CHECK(filled(R"("-inf")", NumberFormat::fp32).values == std::vector(length, -abi::infinity()));
  CHECK(filled(R"("-n")", NumberFormat::int16).values == std::vector<double>(length, -length));
  CHECK(filled("18446744073709551615", NumberFormat::uint64).wide_integers.back() == UINT64_MAX);

  const auto [least, most] = std::ranges::minmax(filled(R"({"uniform": [3, 5]})", NumberFormat::fp64).values);
  CHECK((least >= 3 && least < 3.05 && most <= 5 && most > 4.95));

  const std::vector<double> normal = filled(R"({"normal": [10, 2]})", NumberFormat::fp32).values;
  const double mean = std::reduce(normal.begin(), normal.end()) / length;
  const double squares = std::inner_product(normal.begin(), normal.end(), normal.begin(), 0.0) / length;
  CHECK(std::abs(mean - 10) < 0.2);
  CHECK(std::abs(std::sqrt(squares - mean * mean) - 2) < 0.2);
}

TEST_CASE("integers reach both ends of their range in every width") {
  for (const char* name :
       {"int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64", "fp16"}) {
    CAPTURE(name);
    const NumberFormat format = format_named(name, emulated());
    const std::vector<double> values =
        filled(R"({"integers": [3, "n / 100"], "sorted": true})", format).values;
    CHECK(std::ranges::is_sorted(values));
    CHECK(values.front() == 3);
    CHECK(values.back() == 10);
  }
  CHECK(std::ranges::max(filled(R"({"integers": [0, 4294967295]})", NumberFormat::uint32).values) > 4e9);
  const NpyArray all = filled(R"({"integers": [-9223372036854775808, 9223372036854775807], "sorted": true})",
                              NumberFormat::int64);
  CHECK((all.values.front() < -9e18 && all.values.back() > 9e18));
  const TensorValues digits = values_of(R"({"integers": [0, 9]})", NumberFormat::int32);
  CHECK(filled(digits, NumberFormat::int32, 1).values != filled(digits, NumberFormat::int32, 2).values);
}

TEST_CASE("mistaken values are refused with their key and the cause") {
  CHECK_REFUSED(values_of("[0, 1]", NumberFormat::fp32), "values: must be a number, or an object");
  CHECK_REFUSED(values_of(R"({"unifrom": [0, 1]})", NumberFormat::fp32), "unifrom");
  CHECK_REFUSED(values_of(R"({"uniform": [0, 1], "normal": [0, 1]})", NumberFormat::fp32), "one of");
  CHECK_REFUSED(values_of(R"({"uniform": [1]})", NumberFormat::fp32), "values.uniform: must be [low, high]");
  CHECK_REFUSED(values_of(R"({"uniform": [1, 0]})", NumberFormat::fp32), "lies above");
  CHECK_REFUSED(values_of(R"({"uniform": [0, 1], "sorted": true})", NumberFormat::fp32), "values.sorted");
  CHECK_REFUSED(values_of(R"({"uniform": [0, 1e6]})", NumberFormat::fp16), "fp16 cannot hold");
  CHECK_REFUSED(values_of(R"({"normal": [0, -1]})", NumberFormat::fp32), "negative");
  CHECK_REFUSED(values_of(R"({"integers": [0, "n"]})", NumberFormat::int8), "int8 cannot hold 1000");
  CHECK_REFUSED(values_of(R"({"integers": [-1, 1]})", NumberFormat::uint64), "uint64 cannot hold -1");
  CHECK_REFUSED(values_of(R"({"integers": ["n", 0]})", NumberFormat::int32), "no integer lies");
  CHECK_REFUSED(values_of("0.5", NumberFormat::int32), "not an integer");
  CHECK_REFUSED(values_of(R"("rows.npy")", NumberFormat::int32), "write a file as");
}

TEST_CASE("a file's values arrive exactly, or are refused") {
  ScratchFolder folder;
  NpyArray array{{length}, std::vector(length, 0x1p63), NumberFormat::uint64};
  array.wide_integers.assign(length, (std::uint64_t{1} << 63) + 1);
  const Path path = folder.write("x.npy", npy_bytes(array));
  const TensorValues file{.kind = TensorValues::Kind::file, .file = path};
  CHECK(npy_bytes(filled(file, NumberFormat::uint64)) == npy_bytes(array));
  CHECK_REFUSED(read_tensor_file(path, {"x", NumberFormat::int64, {length}}), "but x is int64");
  CHECK_THROWS_AS(filled(file, NumberFormat::int32), BadCheck);

  for (const NumberFormat format : {NumberFormat::int32, NumberFormat::uint32, NumberFormat::fp64}) {
    const NpyArray read = parse_npy(npy_bytes({{1}, {16777217}, format}), "");
    CHECK(read.format == format);
    CHECK(read.values == std::vector{16777217.0});
  }
}

TEST_CASE("an output that is updated, added to or partly written starts afresh at every launch") {
  const Update adds = each<float>([](float x, float w) { return x + w; });
  CHECK(verdict_on(each<float>(times), each<float>(times)) == "");
  CHECK(verdict_on(adds, adds, "0") == "");
  CHECK(verdict_on(each<float>(times, 3), each<float>(times, 3)) == "");
  check_holds(verdict_on([](Tensors) {}, each<float>(times, 3)), "3 of 1000 elements of x are wrong");
  check_holds(verdict_on(each<float>(times, 4), each<float>(times, 3)), "1 of 1000 elements of x are wrong");
}

TEST_CASE("an update cannot be right only once, or remember its answer") {
  int launches = 0;
  const auto once = [&](Tensors tensors) {
    if (++launches == 1) each<float>(times)(tensors);
  };
  check_holds(verdict_on(once, each<float>(times)), "second launch");

  // Only the start differs between the launches.
  const Update halves = each<float>([](float x, float) { return x / 2; });
  std::vector<float> answer;
  const auto remembers = [&](Tensors tensors) {
    auto* x = static_cast<float*>(tensors[1]);
    halves(tensors);
    if (answer.empty()) answer.assign(x, x + length);
    std::ranges::copy(answer, x);
  };
  check_holds(verdict_on(remembers, halves), "second launch");
}

TEST_CASE("a check that an untouched output passes is refused") {
  const Update nothing = [](Tensors) {};
  check_holds(verdict_on(nothing, nothing), "refused: the reference leaves x as it starts");
  check_holds(verdict_on(nothing, nothing, "0"), "refused: the reference leaves x as it starts");
  const Update nudges = each<float>([](float x, float w) { return x + w / 1000; });
  check_holds(verdict_on(nudges, nudges, around_one, 1e-2), "passes a kernel that leaves x as it starts");
  check_holds(verdict_on(nudges, nudges, around_one, 0.98e-3), "passes a kernel that leaves x as it starts");
  CHECK(verdict_on(nudges, nudges, around_one, 1e-5) == "");
  const Update clears = each<float>([](float, float) { return 0.0F; });
  CHECK(verdict_on(clears, clears) == "");
}

TEST_CASE("the last bit of a 64-bit element counts") {
  const char* huge = R"({"integers": [4611686018427387904, 9000000000000000000]})";
  const auto plus = [](int step) {
    return each<std::int64_t>([=](std::int64_t x, float) { return x + step; });
  };
  for (const NumberFormat format : {NumberFormat::int64, NumberFormat::uint64}) {
    CHECK(verdict_on(plus(1), plus(1), huge, 0, format) == "");
    check_holds(verdict_on(plus(2), plus(1), huge, 0, format), "1000 of 1000 elements");
    check_holds(verdict_on(plus(3), plus(1), huge, 0, format), "off by 2");
  }
  const Update thirds = each<double>([](double x, float) { return x / 3; });
  const Update narrow = each<double>([](double x, float) { return static_cast<float>(x / 3); });
  CHECK(verdict_on(thirds, thirds, around_one, 1e-12, NumberFormat::fp64) == "");
  check_holds(verdict_on(narrow, thirds, around_one, 1e-12, NumberFormat::fp64), "are wrong");
}

TEST_CASE("inputs rotate through twice the L2, unless they are too small ever to leave it") {
  const std::unique_ptr<Device> host = open_host_memory(target_named("gfx942"));
  auto& info = const_cast<DeviceInfo&>(host->info());
  info.memory_bytes = 10'000'000;
  Verifier verifier(*host, {});
  const auto test_case =
      std::make_shared<UpdatingCase>(NumberFormat::fp32, around_one, 0, each<float>(times));
  const auto copies = [&](std::size_t inputs_in_l2) {
    info.l2_bytes = inputs_in_l2 * Rotation::bytes_of(test_case->workload().inputs);
    SharedOutputMemory shared;
    Testbed testbed(verifier, test_case, {}, shared);
    testbed.prepare({}, [] {});
    return testbed.rotation().turn();
  };
  CHECK(copies(100) == 200);
  CHECK(copies(4097) == 2048);  // the outputs push them out
  CHECK(copies(8193) == 64);
}

TEST_CASE("every timed launch finds its output's start") {
  const std::unique_ptr<Device> host = open_host_memory(target_named("gfx942"));
  // A cache and a memory, so that the rotation has many copies.
  auto& info = const_cast<DeviceInfo&>(host->info());
  info.l2_bytes = 20'000;
  info.memory_bytes = 10'000'000;
  Verifier verifier(*host, {});
  SharedOutputMemory shared;
  const Update update = each<float>(times);
  Testbed testbed(verifier, std::make_shared<UpdatingCase>(NumberFormat::fp32, around_one, 0, update), {},
                  shared);
  testbed.prepare({}, [] {});
  const Rotation& rotation = testbed.rotation();
  REQUIRE(rotation.most_launches() > 20);
  const auto* start = static_cast<const float*>(testbed.output().start());
  for (const int copies : {1, 2, 3, 12, rotation.most_launches() + rotation.lead_in()}) {
    rotation.reset_outputs(copies);
    for (int copy = 0; copy < copies; ++copy) {
      const std::vector<void*> tensors = rotation.tensors(0, copy);
      CHECK(std::equal(start, start + length, static_cast<const float*>(tensors[1])));
      update(tensors);
    }
  }
}

}  // namespace
}  // namespace kernelfarm
