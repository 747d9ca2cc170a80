#pragma once

namespace kernelfarm::arch {

enum class Isa : unsigned char { gfx90a, gfx942, gfx950, sm_80, sm_90a };

#if defined(__CUDACC__) && defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 900
constexpr Isa compiler_isa = Isa::sm_80;
#elif defined(__CUDACC__)
constexpr Isa compiler_isa = Isa::sm_90a;
#elif defined(__gfx90a__)
constexpr Isa compiler_isa = Isa::gfx90a;
#elif defined(__gfx950__) || (defined(KERNELFARM_EMULATED) && KERNELFARM_EMULATED == 950)
constexpr Isa compiler_isa = Isa::gfx950;
#else
constexpr Isa compiler_isa = Isa::gfx942;
#endif

// A generated header sets KERNELFARM_ISA, since its host pass must see the same kernel as its device pass.
#if defined(KERNELFARM_ISA)
constexpr Isa isa = Isa::KERNELFARM_ISA;
#else
constexpr Isa isa = compiler_isa;
#endif

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
constexpr bool compiles_for_isa = isa == compiler_isa;
#else
constexpr bool compiles_for_isa = true;
#endif

constexpr bool is_nvidia = isa == Isa::sm_80 || isa == Isa::sm_90a;
constexpr int wave_size = is_nvidia ? 32 : 64;

/// NVIDIA allows only 48 KiB of static shared memory, so there the launch supplies it.
constexpr bool shared_memory_is_dynamic = is_nvidia;

/// The most that one lane moves in one copy_async.
constexpr int async_copy_bytes = isa == Isa::gfx90a || isa == Isa::gfx942 ? 4 : 16;

}  // namespace kernelfarm::arch
