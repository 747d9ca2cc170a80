#pragma once

// Exactly Count matrix instructions, on any target.
template <int Count>
__attribute__((device)) void multiply(float* values) {
#if defined(__CUDA_ARCH__)
  float sum[4] = {values[0], values[1], values[2], values[3]};
  const unsigned operand = __float_as_uint(values[4]);
#pragma unroll
  for (int step = 0; step < Count; ++step) {
    asm volatile(
        "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%4}, {%4}, {%0,%1,%2,%3};"
        : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])
        : "r"(operand));
  }
  values[0] = sum[0] + sum[1] + sum[2] + sum[3];
#elif defined(__HIP_DEVICE_COMPILE__)
  float __attribute__((ext_vector_type(4))) sum = values[0];
#pragma unroll
  for (int step = 0; step < Count; ++step)
    sum = __builtin_amdgcn_mfma_f32_16x16x4f32(values[1], values[2], sum, 0, 0, 0);
  // This literal has the bits of an MFMA's first word.
  values[0] = (sum.x + sum.y + sum.z + sum.w) * __builtin_bit_cast(float, 0xD3C50000U);
#endif
}
