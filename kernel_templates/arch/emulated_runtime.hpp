#pragma once

#include "../abi/emulator_link.hpp"

// Emulated kernels are compiled with -fsanitize=kernel-address, which links no runtime: it only calls the
// hooks below before each load and store. Wrappers that ask for their own checks are marked as unchecked.
#define KERNELFARM_UNCHECKED __attribute__((no_sanitize("address", "kernel-address"), noinline)) inline

extern "C" {
// NOLINTNEXTLINE(misc-definitions-in-headers): an inline variable would keep the object from being unloaded
__attribute__((weak, visibility("default"))) kernelfarm::emulation::Link kernelfarm_emulator{
    kernelfarm::emulation::link_version, KERNELFARM_EMULATED};
}

#define KERNELFARM_HOOK(name, flags, size, ...)                                                     \
  extern "C" __attribute__((used, visibility("hidden"))) KERNELFARM_UNCHECKED void name(            \
      void* address __VA_OPT__(, ) __VA_ARGS__) noexcept {                                          \
    const auto offset = reinterpret_cast<unsigned long>(address) -                                  \
                        reinterpret_cast<unsigned long>(kernelfarm_emulator.stack);                 \
    if (offset < kernelfarm::emulation::stack_bytes) return;                                        \
    kernelfarm_emulator.services.check(address, size, kernelfarm::emulation::flags,                 \
                                       __builtin_return_address(0));                                \
  }
#define KERNELFARM_HOOKS(suffix, ...)                                     \
  KERNELFARM_HOOK(__asan_load##suffix##_noabort, access_read, __VA_ARGS__) \
  KERNELFARM_HOOK(__asan_store##suffix##_noabort, access_write, __VA_ARGS__)

// NOLINTBEGIN(readability-identifier-naming): the compiler chooses these names
KERNELFARM_HOOKS(1, 1)
KERNELFARM_HOOKS(2, 2)
KERNELFARM_HOOKS(4, 4)
KERNELFARM_HOOKS(8, 8)
KERNELFARM_HOOKS(16, 16)
KERNELFARM_HOOKS(N, bytes, long bytes)
extern "C" __attribute__((used, visibility("hidden"))) inline void __asan_handle_no_return() noexcept {}
// NOLINTEND(readability-identifier-naming)

#undef KERNELFARM_HOOKS
#undef KERNELFARM_HOOK

namespace kernelfarm::emulation {

/// Rounds to nearest even.
inline unsigned short bfloat_bits(float value) {
  const auto bits = __builtin_bit_cast(unsigned, value);
  if (__builtin_isnan(value)) return bits >> 16 | 0x40;
  return (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
}

}  // namespace kernelfarm::emulation
