# Stands alone, and needs none of the compiler's libraries: see docs/reference/platforms.md.
cmake_minimum_required(VERSION 3.20)
project(UnderglowDirect3DHost LANGUAGES C RC)

set(CMAKE_C_STANDARD 11)
add_subdirectory(../../../runtime runtime)

find_path(CGLM_INCLUDE_DIR cglm/cglm.h REQUIRED)
find_path(CGLTF_INCLUDE_DIR cgltf.h REQUIRED)
find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)

add_executable(direct3d_host device.c libraries.c main.c pipeline.c resources.c utf8.rc
                             ../common/bindings.c ../common/cgltf.c ../common/gltf_model.c
                             ../common/model.c ../common/request.c)
target_include_directories(direct3d_host PRIVATE ..)
target_include_directories(direct3d_host SYSTEM PRIVATE ${CGLM_INCLUDE_DIR} ${CGLTF_INCLUDE_DIR}
                                                        ${STB_INCLUDE_DIR})
target_link_libraries(direct3d_host PRIVATE Underglow::runtime d3d11)

if(MSVC)
  target_compile_definitions(direct3d_host PRIVATE _CRT_SECURE_NO_WARNINGS)
  target_link_options(direct3d_host PRIVATE /MANIFEST:NO) # utf8.rc has one.
else()
  target_link_options(direct3d_host PRIVATE -static) # Or it needs DLLs of MinGW beside it.
endif()
