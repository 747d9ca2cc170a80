#include "wrong_gemm.hpp"

struct Config {
  static constexpr const char* family = "{{_FAMILY}}";
  static constexpr const char* datatype = "{{DATATYPE}}";
  static constexpr char strategy[] = "{{_STRATEGY}}";
  static constexpr auto element = kernelfarm::arch::Element::{{DATATYPE}};
  static constexpr auto fault = wrong::Fault::{{FAULT}};
  static constexpr auto place = wrong::Place::{{PLACE}};
  static constexpr bool pad_m = {{PAD_M}};
};

KERNELFARM_DESCRIPTOR(wrong::Gemm<Config>::descriptor())

extern "C" __global__ void kernelfarm_kernel(const kernelfarm::abi::GemmArguments arguments) {
  wrong::Gemm<Config>::run(arguments);
}
