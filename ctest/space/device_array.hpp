// What the programs that check a generated header share. They are compiled with that header force-included.
#pragma once

#include <cstdio>
#include <random>
#include <vector>

/// Numbers on the host, and a copy of them on the GPU.
template <class Type>
class DeviceArray {
 public:
  /// Whole numbers from `least` to `most`, which every format holds exactly.
  DeviceArray(long long count, int least, int most)
      : host_(count / Type::per_element), device_(bytes(), nullptr) {
    static std::minstd_rand random;
    for (long long index = 0; index < count; ++index) {
      Type::store(host_.data(), index, least + static_cast<int>(random() % (most - least + 1)));
    }
    copy(get(), host_.data());
  }

  [[nodiscard]] void* get() const { return device_.get(); }
  double operator[](long long index) const { return Type::load(host_.data(), index); }
  void download() { copy(host_.data(), get()); }

  /// Whether an element is `exact`, rounded to this type.
  [[nodiscard]] bool holds(long long index, double exact) const {
    Type rounded{};
    Type::store(&rounded, 0, exact);
    return (*this)[index] == Type::load(&rounded, 0);
  }

 private:
  [[nodiscard]] std::size_t bytes() const { return host_.size() * sizeof(Type); }

  void copy(void* to, const void* from) const {
    kernelfarm::launch::check(
        KERNELFARM_RUNTIME(Memcpy)(to, from, bytes(), KERNELFARM_RUNTIME(MemcpyDefault)), "copying");
  }

  std::vector<Type> host_;
  kernelfarm::launch::StreamMemory device_;
};

inline bool has_gpu() {
  int count = 0;
  return KERNELFARM_RUNTIME(GetDeviceCount)(&count) == KERNELFARM_RUNTIME(Success) && count > 0;
}

inline int report(long long wrong) {
  std::printf("%s: %lld wrong elements\n", KERNEL_NAME, wrong);
  return wrong == 0 ? 0 : 1;
}
