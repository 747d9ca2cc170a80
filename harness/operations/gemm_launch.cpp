#include "operations/gemm_launch.hpp"

#include <algorithm>
#include <cmath>

namespace kernelfarm {
namespace {

int steps_over(std::int64_t extent, int step) { return static_cast<int>((extent + step - 1) / step); }

/// Bands for which the tiles that run together make a square, the shape that loads the least.
int band_rows(int resident, int tile_m, int tile_n) {
  return std::max(1, static_cast<int>(std::lround(std::sqrt(1.0 * resident * tile_n / tile_m))));
}

/// With a whole number of groups a tile, groups move through K in step and share their loads in the L2. That
/// is worth a tenth of the groups.
int stream_k_groups(int tiles, int resident) {
  const int in_step = resident / tiles * tiles;
  return 10 * in_step >= 9 * resident ? in_step : resident;
}

}  // namespace

GemmKernel::GemmKernel(Device& device, const CodeObject& code, const Descriptor& descriptor)
    : device_(device),
      traits_(descriptor, *device.info().target),
      kernel_(code.kernel(descriptor.has("entry") ? descriptor.text("entry") : "kernelfarm_kernel")),
      repack_(traits_.repacks ? code.kernel("kernelfarm_repack") : nullptr) {
  const int cluster = traits_.cluster_m * traits_.cluster_n * traits_.cluster_k;
  shape_.block[0] = traits_.threads;
  shape_.dynamic_shared_bytes = traits_.dynamic_shared_bytes;
  shape_.cluster = cluster;
  shape_.overlaps_previous = traits_.copy_engine;
  int groups = kernel_->resident_groups(shape_);
  // One such group keeps a multiprocessor's tensor cores busy. Spare room lets the next kernel start early.
  if (traits_.copy_engine) groups = std::min(groups, device.info().compute_units);
  resident_ = std::max(1, groups / cluster);
}

GemmPlan GemmKernel::plan(const GemmShape& shape) const {
  const int tile_m = traits_.tile_m * traits_.cluster_m;
  const int tile_n = traits_.tile_n * traits_.cluster_n;
  const int rows = steps_over(shape.m, tile_m);
  const int columns = steps_over(shape.n, tile_n);
  const int iterations = steps_over(shape.k, traits_.tile_k);

  GemmPlan plan{.launch = shape_};
  abi::GemmArguments& arguments = plan.arguments;
  arguments.stride_a = shape.stride_a;
  arguments.stride_b = shape.stride_b;
  arguments.stride_c = shape.stride_c;
  arguments.m = static_cast<int>(shape.m);
  arguments.n = static_cast<int>(shape.n);
  arguments.k = static_cast<int>(shape.k);
  arguments.order = abi::TileOrder::plan(rows, columns, band_rows(resident_, tile_m, tile_n));

  int groups = 0;
  std::size_t slots = 0;
  if (traits_.reduction == Reduction::split_k) {
    arguments.split_k = abi::SplitKSchedule::plan(rows * columns, iterations, shape.split_k);
    const int items = arguments.split_k.items();
    // The fewest groups that finish in as many rounds as all would: the rest would only draw power.
    groups = traits_.persistent ? steps_over(items, steps_over(items, resident_)) : items;
    slots = arguments.split_k.slots();
    plan.most_parts = arguments.split_k.parts.value;
  } else {
    arguments.stream_k =
        abi::StreamKSchedule::plan(rows * columns, iterations, stream_k_groups(rows * columns, resident_));
    groups = traits_.persistent || traits_.copy_engine ? arguments.stream_k.groups
                                                       : arguments.stream_k.separate_groups();
    plan.most_parts = arguments.stream_k.most_parts();
    plan.clears_output = traits_.reduction == Reduction::atomic && plan.most_parts > 1;
    if (traits_.reduction != Reduction::atomic) slots = arguments.stream_k.slots();
  }
  plan.launch.grid[0] = groups * shape_.cluster;
  plan.partial_bytes = slots * tile_m * tile_n * sizeof(float);
  plan.scratch_bytes = plan.partial_bytes + repack_bytes(arguments);
  plan.counter_bytes = slots * abi::counters_per_slot * sizeof(unsigned);
  return plan;
}

void GemmKernel::launch(const GemmPlan& plan, const GemmPointers& pointers, const GemmWorkspace& workspace,
                        Stream stream) const {
  abi::GemmArguments arguments = plan.arguments;
  arguments.a = pointers.a;
  arguments.b = pointers.b;
  arguments.c = pointers.c;
  arguments.scale_a = static_cast<const unsigned char*>(pointers.scale_a);
  arguments.scale_b = static_cast<const unsigned char*>(pointers.scale_b);
  arguments.partials = static_cast<float*>(workspace.scratch);
  arguments.counters = static_cast<unsigned*>(workspace.counters);
  if (plan.clears_output) {
    const std::size_t element = abi::bits_of(gemm_output_format(traits_.format)) / 8;
    device_.fill_rows(pointers.c, 0, arguments.n * element, arguments.m, arguments.stride_c * element,
                      stream);
  }
  if (traits_.copy_engine) {
    launch_on_copy_engine(plan, arguments, workspace.scratch, stream);
  } else {
    kernel_->launch_with(plan.launch, arguments, stream);
  }
}

}  // namespace kernelfarm
