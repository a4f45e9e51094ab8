file(GLOB sources CONFIGURE_DEPENDS */*.c */*.cpp)
list(FILTER sources EXCLUDE REGEX "/(api|cli)/[^/]*$")

add_library(underglow_compiler STATIC ${sources})
target_include_directories(underglow_compiler PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(underglow_compiler PUBLIC underglow_backends underglow_runtime underglow_templates
                      ug_lua ug_cjson ug_cgltf ug_tinyobjloader ug_libuv
                      ug_stb ug_spng ug_zlib ug_zstd ug_blake2)
underglow_strict(underglow_compiler)

# The evaluator's and the ray tracer's loops vectorise only if arithmetic need neither set errno nor trap. No value changes.
if(NOT MSVC)
  file(GLOB evaluator eval/*.c meshes/tree.c)
  set_source_files_properties(${evaluator} PROPERTIES COMPILE_OPTIONS "-fno-math-errno;-fno-trapping-math")
endif()
