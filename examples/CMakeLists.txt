add_executable(counts hosts/counts.c)
target_link_libraries(counts PRIVATE Underglow::runtime)
underglow_strict(counts)

add_executable(unpack hosts/unpack.c)
target_link_libraries(unpack PRIVATE Underglow::runtime ug_zstd)
underglow_strict(unpack)

find_package(PkgConfig REQUIRED)
pkg_check_modules(models REQUIRED IMPORTED_TARGET assimp cglm stb)
pkg_check_modules(windows REQUIRED IMPORTED_TARGET sdl2 epoxy)
find_package(Vulkan REQUIRED)

add_library(host_common STATIC hosts/common/assimp_model.c hosts/common/assimp_surface.c
                               hosts/common/bindings.c hosts/common/cgltf.c hosts/common/gltf_model.c
                               hosts/common/model.c hosts/common/request.c)
target_include_directories(host_common PUBLIC hosts)
target_link_libraries(host_common PUBLIC Underglow::runtime PkgConfig::models PRIVATE ug_cgltf)

add_library(host_opengl STATIC hosts/viewer/renderer.c hosts/viewer/window.c)
target_link_libraries(host_opengl PUBLIC host_common PkgConfig::windows)

add_executable(viewer hosts/viewer/main.c)
target_link_libraries(viewer PRIVATE host_opengl)

add_library(host_park STATIC hosts/scene/clusters.c hosts/scene/park.c hosts/scene/shadows.c)
target_link_libraries(host_park PUBLIC host_common)

add_executable(scene hosts/scene/main.c)
target_link_libraries(scene PRIVATE host_opengl host_park)

add_executable(vulkan_host hosts/vulkan/device.c hosts/vulkan/main.c hosts/vulkan/pipeline.c)
target_link_libraries(vulkan_host PRIVATE host_common Vulkan::Vulkan)

foreach(target host_common host_opengl host_park scene viewer vulkan_host)
  underglow_strict(${target})
endforeach()
