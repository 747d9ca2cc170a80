#include "cli/run_flags.hpp"

#include "../refusal.hpp"

namespace kernelfarm {
namespace {

TEST_CASE("run takes every flag of Tile Engine's benchmark programs") {
  const RunFlags flags =
      parse_run_flags({"-m=8", "name", "--Hi=56", "-verify=1", "-warmup=0", "-repeat=7", "-timer=False",
                       "-init=2", "-flush_cache=0", "-rotating_count=5", "-metric=2", "-log=ON",
                       "-csv_filename=a=b", "-json_output=True", "-structured_sparsity=false",
                       "-input_a=A.npy", "-scale_b=S.npy", "-output=/C.npy"});
  CHECK(flags.instance == "name");
  CHECK(flags.problem == Json{{"m", "8"}, {"Hi", "56"}});
  CHECK(Json(flags.options) == Json(RunOptions{.verify = verify_on_host,
                                               .values = all_ones,
                                               .warmup = 0,
                                               .repeat = 7,
                                               .device_timer = false,
                                               .cold_cache = false,
                                               .rotating_count = 5,
                                               .inputs = {{"input_a", "A.npy"}, {"scale_b", "S.npy"}},
                                               .output = "/C.npy"}));
  CHECK(flags.metric == 2);
  CHECK(flags.csv_filename == "a=b");
  CHECK(flags.log);
  CHECK(flags.json_output);
}

TEST_CASE("a bad flag of run is refused by name") {
  const auto parse = [](const char* flag) { return parse_run_flags({"name", flag}); };
  CHECK_REFUSED(parse("-verify=3"), R"(-verify: "3" is not an integer from 0 to 2)");
  CHECK_REFUSED(parse("-repeat=0"), "-repeat");
  CHECK_REFUSED(parse("-warmup=1x"), "-warmup");
  CHECK_REFUSED(parse("-warmup=99999999999"), "-warmup");
  CHECK_REFUSED(parse("-timer=maybe"), R"(-timer: "maybe" is not true or false)");
  CHECK_REFUSED(parse("-structured_sparsity=true"), "only false is offered");
  CHECK_REFUSED(parse("-output="), "-output: has no value");
  for (const char* word : {"-m", "-=1", "--", "second"}) CHECK_REFUSED(parse(word), "the form -key=value");
  CHECK_REFUSED(parse_run_flags({"-m=1"}), "name an instance");
}

}  // namespace
}  // namespace kernelfarm
