#include "runtime/operations/products/kernel.hpp"

#include "runtime/core/error.hpp"
#include "runtime/core/grid.hpp"
#include "runtime/core/text.hpp"

namespace kernelfarm {
namespace {

TensorMapShape with_planes(TensorMapShape map, const Planes& planes, int tile_m) {
  map.rank = 3;
  map.box[2] = 1;
  map.extent[2] = planes.count;
  map.stride_bytes[1] = planes.stride * map.element_bytes;
  if (!planes.window) return map;
  // Plane 0 lies before the matrix. No store reaches into that memory, so its address is only a number.
  const std::uintptr_t base = reinterpret_cast<std::uintptr_t>(map.base) - tile_m * map.stride_bytes[0];
  map.base = reinterpret_cast<const void*>(base);  // NOLINT(performance-no-int-to-ptr)
  map.extent[2] = map.extent[1] + 1;
  map.extent[1] = tile_m;
  map.stride_bytes[1] = map.stride_bytes[0];
  return map;
}

}  // namespace

ProductsModel::ProductsModel(const Products& products, const Descriptor& descriptor, std::string_view code,
                             std::string_view schedule)
    : KernelModel(products),
      one_(products.gemm().model(descriptor, code)),
      descriptor_(descriptor),
      traits_(descriptor, products.tensors().front().format),
      code_(code) {
  if (!descriptor.has("products") || descriptor.text("products") != schedule)
    throw InputError(
        concat("it is listed under \"", products.group(), "\", but its binary is of another operation"));
}

double ProductsModel::work_of_rows(const Problem& problem, std::int64_t rows, int compute_units) const {
  Problem tall{problem.values, problem.split_k};
  tall[gemm_m] = rows;
  return one_->work(tall, compute_units);
}

const char* ProductsModel::schedule_refusal(double tiles, int split_k) const {
  if (split_k > 1 && traits_.stores_by_tma && descriptor_.flag("swapped"))
    return "a swapped kernel with the cshuffle epilogue takes no split_k";
  if (!traits_.persistent && exceeds_grid(tiles * split_k, traits_.threads))
    return "the problem has too many tiles for a kernel that is not persistent";
  // Kernels count items in 32 bits, and step a grid's length past the last.
  return tiles * split_k >= 0x1p30 ? "the problem has 2^30 tiles or more" : nullptr;
}

const char* ProductsModel::matrix_stride_refusal(std::size_t side, std::int64_t stride) const {
  const NumberFormat format = side < 2 ? traits_.format : gemm_output_format(traits_.format);
  const int alignment = std::array{traits_.alignment_a, traits_.alignment_b, traits_.alignment_c}[side];
  if (stride >= std::int64_t{1} << 39) return "the matrices of a tensor are 2^39 elements apart, or more";
  return stride_aligned(stride, format, alignment)
             ? nullptr
             : "the stride from one matrix to the next is not aligned for this kernel";
}

ProductsKernel::ProductsKernel(const ProductsModel& model, Device& device)
    : model_(model),
      device_(device),
      code_(device.load(model.code())),
      gemm_(device, *code_, model.descriptor(), model.traits().format) {}

abi::GemmArguments ProductsKernel::arguments_for(const GemmShape& shape, std::int64_t tiles,
                                                 const GemmPointers& pointers,
                                                 const Workspace& workspace) const {
  const GemmTraits& traits = model_.traits();
  const int iterations = steps_over(shape.k, traits.tile_k);
  abi::SplitKSchedule split_k =
      abi::SplitKSchedule::plan(static_cast<int>(tiles), std::max(1, iterations), shape.split_k);
  split_k.iterations = iterations;
  const int band =
      band_rows(steps_over(gemm_.resident(), traits.l2_caches), model_.tile_rows(), model_.tile_columns());
  return {.a = pointers.a,
          .b = pointers.b,
          .c = pointers.c,
          .partials = static_cast<float*>(workspace.scratch),
          .counters = static_cast<unsigned*>(workspace.counters),
          .stride_a = shape.stride_a,
          .stride_b = shape.stride_b,
          .stride_c = shape.stride_c,
          .m = static_cast<int>(shape.m),
          .n = static_cast<int>(shape.n),
          .k = static_cast<int>(shape.k),
          .order = abi::TileOrder::plan(steps_over(shape.m, model_.tile_rows()),
                                        steps_over(shape.n, model_.tile_columns()), band),
          .split_k = split_k};
}

LaunchPlan ProductsKernel::plan_for_slots(int slots) const {
  const auto count = static_cast<std::size_t>(slots);
  return {.scratch_bytes = count * model_.tile_rows() * model_.tile_columns() * sizeof(float),
          .counter_bytes = count * abi::counters_per_slot * sizeof(unsigned)};
}

std::array<TensorMapShape, 2> ProductsKernel::operand_shapes(const abi::GemmArguments& gemm, const Planes& a,
                                                             const Planes& b) const {
  const GemmTraits& traits = model_.traits();
  const std::array<TensorMapShape, 2> matrices = operand_maps(traits, gemm);
  return {with_planes(matrices[0], a, traits.tile_m), with_planes(matrices[1], b, traits.tile_m)};
}

void ProductsKernel::encode_output(abi::TensorMap& c, abi::TensorMap& tail, const abi::GemmArguments& gemm,
                                   const Planes& planes) const {
  const GemmTraits& traits = model_.traits();
  if (!traits.stores_by_tma) return;
  const auto encode = [&](abi::TensorMap& map, int columns) {
    device_.encode_tensor_map(&map, with_planes(output_map(traits, gemm, columns), planes, traits.tile_m));
  };
  encode(c, abi::hopper_store_columns);
  if (const int columns = traits.tile_n % abi::hopper_store_columns; columns != 0) encode(tail, columns);
}

abi::HopperArguments ProductsKernel::with_maps(const abi::GemmArguments& gemm,
                                               const std::array<Planes, 3>& planes) const {
  const GemmTraits& traits = model_.traits();
  const auto [a, b] = operand_shapes(gemm, planes[0], planes[1]);
  abi::HopperArguments hopper{.gemm = gemm};
  device_.encode_tensor_map(&hopper.a, a);
  device_.encode_tensor_map(&hopper.b, b);
  hopper.trims_a =
      traits.a_k_contiguous && !planes[2].window && encode_edge(device_, hopper.a_edge, a, traits.cluster_m);
  hopper.trims_b = traits.b_k_contiguous && encode_edge(device_, hopper.b_edge, b, traits.cluster_n);
  encode_output(hopper.c, hopper.c_tail, gemm, planes[2]);
  return hopper;
}

LaunchShape ProductsKernel::shape_for(int items) const {
  int groups = items;
  if (model_.traits().persistent) {
    // The fewest groups that finish in as many rounds as all would: the rest would only draw power.
    groups = items_are_a_bound_ ? std::min(items, gemm_.resident())
                                : steps_over(items, steps_over(items, gemm_.resident()));
  }
  LaunchShape shape = gemm_.launch_shape();
  shape.grid[0] = groups * shape.cluster;
  return shape;
}

}  // namespace kernelfarm
