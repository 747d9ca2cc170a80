#include <doctest/doctest.h>

#include "abi/attention_arguments.hpp"
#include "abi/conv_backward_arguments.hpp"
#include "abi/conv_depthwise_arguments.hpp"
#include "abi/conv_tma_arguments.hpp"
#include "abi/fused_arguments.hpp"
#include "abi/product_arguments.hpp"
#include "runtime/selection/table.hpp"

namespace kernelfarm {

// Exported kernels read their argument at fixed offsets. One that grows needs a new version of the table. If
// others derive from it their fields move, and the kernels of earlier tables then need their old layout.
TEST_CASE("kernels' arguments have the sizes of this version of the dispatch table") {
  CHECK(dispatch_table_version == 2);
  CHECK(sizeof(abi::HopperArguments) == 1152);
  CHECK(sizeof(abi::FusedInputs) == 104);
  CHECK(sizeof(abi::Batch) == 40);
  CHECK(sizeof(abi::CountedGroups) == 24);
  CHECK(sizeof(abi::TrimmedGroups<>) == 1984);
  CHECK(sizeof(abi::ListedGroups) == 3272);
  CHECK(sizeof(abi::MappedGroups) == 15616);
  CHECK(sizeof(abi::ConvArguments) == 416);
  CHECK(sizeof(abi::BackwardDataArguments) == 696);
  CHECK(sizeof(abi::BackwardWeightArguments) == 488);
  CHECK(sizeof(abi::DepthwiseArguments) == 488);
  CHECK(sizeof(abi::Im2colArguments) == 1600);
  CHECK(sizeof(abi::TmaHaloArguments) == 2496);
  CHECK(sizeof(abi::AttentionArguments) == 312);
  CHECK(sizeof(abi::HopperAttentionArguments) == 832);
}

}  // namespace kernelfarm
