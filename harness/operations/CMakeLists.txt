_kernelfarm_add_layer(operations USES kernelfarm_device kernelfarm_space)
# The host runs the verifier's jobs under emulation, and they are unusably slow unoptimised.
set_source_files_properties(verifier.cpp gemm_reference.cpp PROPERTIES COMPILE_OPTIONS -O2
                            SKIP_UNITY_BUILD_INCLUSION ON)
