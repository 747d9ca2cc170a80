_kernelfarm_add_layer(compile USES kernelfarm_core)
_kernelfarm_add_helper(compile SOURCE launcher/main.cpp USES kernelfarm_compile)
