# The system's packages, under the names of pins.cmake.

# found(NAME VERSION [LINK library...] [ARCHIVE name] [INCLUDE folder...]). The version may be empty.
# Programs take the static archive where there is one, as each shared library slows their start.
function(found name version)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "ARCHIVE" "LINK;INCLUDE")
  add_library(ug_${name} INTERFACE IMPORTED)
  if(arg_ARCHIVE AND UNDERGLOW_STATIC)
    find_library(${name}_ARCHIVE lib${arg_ARCHIVE}.a)
  endif()
  if(UNDERGLOW_STATIC AND ${name}_ARCHIVE)
    list(JOIN arg_LINK "$<SEMICOLON>" shared)
    set(arg_LINK "$<IF:$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>,${${name}_ARCHIVE},${shared}>"
        m ${CMAKE_DL_LIBS} Threads::Threads)
  endif()
  target_link_libraries(ug_${name} INTERFACE ${arg_LINK})
  target_include_directories(ug_${name} INTERFACE ${arg_INCLUDE})
  string(STRIP "${version} (system)" version)
  set_target_properties(ug_${name} PROPERTIES UNDERGLOW_VERSION "${version}")
endfunction()

option(UNDERGLOW_STATIC "Link programs with the static archives that the system has" ON)
find_package(PkgConfig REQUIRED)

find_package(SPIRV-Tools REQUIRED)
find_package(SPIRV-Tools-opt REQUIRED)
pkg_check_modules(spirv_tools QUIET SPIRV-Tools)
# Its target has this other name where only shared libraries were built, as on conda-forge.
set(spirv_tools SPIRV-Tools)
if(TARGET SPIRV-Tools-static)
  set(spirv_tools SPIRV-Tools-static)
endif()
found(spirv-tools "${spirv_tools_VERSION}" LINK SPIRV-Tools-opt ${spirv_tools})
found(spirv-headers "")

find_package(glslang CONFIG REQUIRED)
found(glslang "${glslang_VERSION}"
      LINK glslang::glslang glslang::SPIRV glslang::glslang-default-resource-limits)

foreach(part core glsl hlsl msl cpp reflect c)
  find_package(spirv_cross_${part} REQUIRED)
endforeach()
pkg_check_modules(spirv_cross QUIET spirv-cross-c-shared)
found(spirv-cross "${spirv_cross_VERSION}" LINK spirv-cross-c)

# Only the header: the loader is opened when --gpu asks for it.
find_path(VULKAN_INCLUDE_DIR vulkan/vulkan_core.h HINTS $ENV{VULKAN_SDK}/include REQUIRED)
found(vulkan-headers "" INCLUDE ${VULKAN_INCLUDE_DIR})

find_package(Lua 5.4 EXACT REQUIRED)
found(lua "${LUA_VERSION_STRING}" LINK ${LUA_LIBRARIES} ARCHIVE lua5.4 INCLUDE ${LUA_INCLUDE_DIR})

find_package(cJSON REQUIRED)
found(cjson "${cJSON_VERSION}" LINK cjson)

# Few systems package cgltf. Without one that does, it is Debian's copy, or else the pinned download.
find_path(CGLTF_INCLUDE_DIR cgltf.h)
if(CGLTF_INCLUDE_DIR)
  found(cgltf "" INCLUDE ${CGLTF_INCLUDE_DIR})
else()
  include(${CMAKE_CURRENT_LIST_DIR}/debian_cgltf.cmake)
  include(${CMAKE_CURRENT_LIST_DIR}/fetch.cmake)
  function(pin name version url)
    if(NOT name STREQUAL "cgltf")
      return()
    endif()
    cmake_parse_arguments(PARSE_ARGV 3 arg "" "SHA256;TERMS" "")
    set(folder ${PROJECT_BINARY_DIR}/cgltf)
    set(problem "UNDERGLOW_SOURCES is set")
    if(NOT UNDERGLOW_SOURCES)
      underglow_debian_cgltf(${folder} problem)
    endif()
    if(problem)
      message(STATUS "Taking the pinned cgltf, as ${problem}")
      underglow_fetch(folder cgltf ${url} ${arg_SHA256})
    endif()
    set(license ${PROJECT_BINARY_DIR}/licenses/cgltf.txt)
    configure_file(${folder}/${arg_TERMS} ${license} COPYONLY)
    found(cgltf "" INCLUDE ${folder})
    set_target_properties(ug_cgltf PROPERTIES UNDERGLOW_VERSION ${version}
                          UNDERGLOW_LICENSE ${license})
  endfunction()
  include(${CMAKE_CURRENT_LIST_DIR}/pins.cmake)
endif()

find_path(TINYOBJLOADER_INCLUDE_DIR tiny_obj_loader.h REQUIRED)
found(tinyobjloader "" INCLUDE ${TINYOBJLOADER_INCLUDE_DIR})

pkg_check_modules(libuv REQUIRED IMPORTED_TARGET libuv>=1.44)
found(libuv "${libuv_VERSION}" LINK PkgConfig::libuv ARCHIVE uv_a INCLUDE ${libuv_INCLUDE_DIRS})

pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
found(stb "" LINK PkgConfig::stb ARCHIVE stb INCLUDE ${stb_INCLUDE_DIRS})

find_package(ZLIB REQUIRED)
found(zlib "${ZLIB_VERSION_STRING}" LINK ZLIB::ZLIB ARCHIVE z INCLUDE ${ZLIB_INCLUDE_DIRS})

pkg_check_modules(spng REQUIRED IMPORTED_TARGET spng)
found(spng "${spng_VERSION}" LINK PkgConfig::spng)

pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
found(zstd "${zstd_VERSION}" LINK PkgConfig::zstd ARCHIVE zstd INCLUDE ${zstd_INCLUDE_DIRS})

pkg_check_modules(blake2 REQUIRED IMPORTED_TARGET libb2)
found(blake2 "${blake2_VERSION}" LINK PkgConfig::blake2 ARCHIVE b2 INCLUDE ${blake2_INCLUDE_DIRS})

find_package(mimalloc CONFIG QUIET)
if(mimalloc_FOUND)
  found(mimalloc "${mimalloc_VERSION}" LINK mimalloc)
endif()
