# Every library comes from the system.
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Lua 5.4 EXACT REQUIRED)
find_package(cJSON REQUIRED)
pkg_check_modules(libuv REQUIRED IMPORTED_TARGET libuv>=1.44)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
find_package(ZLIB REQUIRED)
# Only the header: the loader is opened when --gpu asks for it.
find_path(VULKAN_INCLUDE_DIR vulkan/vulkan_core.h HINTS $ENV{VULKAN_SDK}/include REQUIRED)

find_package(SPIRV-Tools REQUIRED)
find_package(SPIRV-Tools-opt REQUIRED)
# Its target has this other name where only shared libraries were built, as on conda-forge.
set(spirv_tools SPIRV-Tools)
if(TARGET SPIRV-Tools-static)
  set(spirv_tools SPIRV-Tools-static)
endif()
find_package(glslang CONFIG REQUIRED)
foreach(part core glsl hlsl msl cpp reflect c)
  find_package(spirv_cross_${part} REQUIRED)
endforeach()
