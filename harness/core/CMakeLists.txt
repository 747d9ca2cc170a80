_kernelfarm_add_layer(core USES nlohmann_json::nlohmann_json fmt::fmt OpenSSL::Crypto)
target_include_directories(kernelfarm_core PUBLIC ${PROJECT_SOURCE_DIR}/harness
                                                  ${PROJECT_SOURCE_DIR}/kernel_templates)
