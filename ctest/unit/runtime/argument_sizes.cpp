#include <doctest/doctest.h>

#include <cstddef>

#include "abi/attention_arguments.hpp"
#include "abi/conv_backward_arguments.hpp"
#include "abi/conv_depthwise_arguments.hpp"
#include "abi/conv_tma_arguments.hpp"
#include "abi/fused_arguments.hpp"
#include "abi/product_arguments.hpp"
#include "runtime/selection/table.hpp"

namespace kernelfarm {
namespace {

/// A size hides what is added in its padding, so those that hold tensor maps are measured to their last
/// field.
template <class Arguments, class Field>
std::ptrdiff_t offset_of(Field Arguments::* field) {
  const Arguments arguments{};
  return reinterpret_cast<const char*>(&(arguments.*field)) - reinterpret_cast<const char*>(&arguments);
}

}  // namespace

// Exported kernels read their argument at fixed offsets. One that grows needs a new version of the table. If
// others derive from it their fields move, and the kernels of earlier tables then need their old layout.
TEST_CASE("kernels' arguments have the sizes of this version of the dispatch table") {
  CHECK(dispatch_table_version == 2);
  CHECK(sizeof(abi::HopperArguments) == 1152);
  CHECK(offset_of(&abi::HopperArguments::early_share) == 764);
  CHECK(offset_of(&abi::TmaConvArguments::walks) == 1092);
  CHECK(sizeof(abi::RepackArguments) == 48);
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
  CHECK(offset_of(&abi::Im2colArguments::image_step) == 1568);
  CHECK(sizeof(abi::TmaHaloArguments) == 2496);
  CHECK(offset_of(&abi::TmaHaloArguments::stages_offset) == 2452);
  CHECK(sizeof(abi::AttentionArguments) == 312);
  CHECK(sizeof(abi::HopperAttentionArguments) == 832);
  CHECK(offset_of(&abi::HopperAttentionArguments::query_rows) == 824);
}

}  // namespace kernelfarm
