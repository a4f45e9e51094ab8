file(GLOB sources CONFIGURE_DEPENDS *.c *.cpp count/*.c)

add_library(underglow_backends STATIC ${sources})
target_include_directories(underglow_backends PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(underglow_backends SYSTEM PRIVATE ${VULKAN_INCLUDE_DIR})
target_link_libraries(underglow_backends PRIVATE spirv-cross-c SPIRV-Tools-opt ${spirv_tools} glslang::glslang
                      glslang::SPIRV glslang::glslang-default-resource-limits PkgConfig::libuv)
target_compile_features(underglow_backends PRIVATE cxx_std_17)
underglow_strict(underglow_backends)
