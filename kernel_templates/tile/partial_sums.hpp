#pragma once

#include "../abi/gemm_arguments.hpp"
#include "shared_tile.hpp"

namespace kernelfarm::tile {

/// Joins the parts of one tile, which several workgroups computed, in an order that does not depend on who
/// arrives when. No group waits for another: the last to arrive does the adding, so it needs none to be
/// resident.
template <class Product>
class PartialSums {
 public:
  KERNELFARM_DEVICE PartialSums(const abi::GemmArguments& arguments, const abi::Segment& segment,
                                SharedAddress shared)
      : partials_(arguments.partials + static_cast<long long>(segment.first_slot) * slot_floats),
        counters_(arguments.counters + static_cast<long long>(segment.first_slot) * abi::counters_per_slot),
        part_(segment.part),
        parts_(segment.parts),
        shared_(shared) {}

  /// Adds the parts first to last. True in the one group that then holds the whole tile.
  KERNELFARM_DEVICE bool join_in_order(Product& product) const {
    store(product, part_);
    if (!last_to_arrive(product, 0, parts_)) return false;
    product.clear();
    KERNELFARM_UNROLL(1)
    for (int part = 0; part < parts_; ++part) add(product, part);
    return true;
  }

  /// Adds in pairs at distances 1, 2, 4... A pair meets at its right part's counter, and goes on as its left.
  KERNELFARM_DEVICE bool join_in_pairs(Product& product) const {
    int node = part_;
    KERNELFARM_UNROLL(1)
    for (int distance = 1; distance < parts_; distance *= 2) {
      const int partner = node ^ distance;
      if (partner >= parts_) continue;
      store(product, node);
      if (!last_to_arrive(product, node | distance, 2)) return false;
      add(product, partner);
      node &= ~distance;
    }
    return true;
  }

 private:
  using Warp = typename Product::Warp;
  static constexpr int slot_floats = Product::m * Product::n;
  static constexpr int run_stride = slot_floats / Product::runs;

  /// A slot is in the order of the registers, so that a wave's accesses are contiguous.
  [[nodiscard]] KERNELFARM_DEVICE float* own_floats(const Product& product, int part) const {
    return partials_ + static_cast<long long>(part) * slot_floats +
           (product.wave() * Warp::holders + Warp::holder(product.lane())) * Warp::run;
  }

  KERNELFARM_DEVICE void store(const Product& product, int part) const {
    if (!product.holds_sums()) return;
    float* const floats = own_floats(product, part);
    KERNELFARM_UNROLL_ALL
    for (int index = 0; index < Product::runs; ++index) {
      arch::store_global<Warp::run * 4>(floats + index * run_stride,
                                        __builtin_bit_cast(arch::Words<Warp::run>, product.run(index)));
    }
  }

  KERNELFARM_DEVICE void add(Product& product, int part) const {
    if (!product.holds_sums()) return;
    const float* const floats = own_floats(product, part);
    KERNELFARM_UNROLL_ALL
    for (int index = 0; index < Product::runs; ++index) {
      product.add_to_run(index, __builtin_bit_cast(typename Product::Run, arch::load_global<Warp::run * 4>(
                                                                              floats + index * run_stride)));
    }
  }

  /// Publishes this group's stores. The last of `expected` groups sees all of theirs, and resets the counter.
  [[nodiscard]] KERNELFARM_DEVICE bool last_to_arrive(const Product& product, int part,
                                                      unsigned expected) const {
    arch::device_fence();
    arch::barrier();
    if (product.thread() == 0) {
      unsigned* const counter = counters_ + static_cast<long long>(part) * abi::counters_per_slot;
      const unsigned missing = expected - 1 - arch::atomic_add(counter, 1);
      if (missing == 0) arch::atomic_add(counter, 0 - expected);
      arch::store_shared<4>(shared_, arch::Words<1>{missing});
    }
    arch::barrier();
    const bool last = arch::wave_uniform(static_cast<int>(arch::load_shared<4>(shared_)[0])) == 0;
    arch::barrier();
    if (last) arch::device_fence();
    return last;
  }

  float* partials_;
  unsigned* counters_;
  int part_;
  int parts_;
  SharedAddress shared_;
};

}  // namespace kernelfarm::tile
