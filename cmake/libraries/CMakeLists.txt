# Fetches and builds what pins.cmake lists. It is part of Underglow's build, or a build of its own
# that others use through UNDERGLOW_LIBRARIES.
cmake_minimum_required(VERSION 3.20)
project(UnderglowLibraries LANGUAGES C CXX)

include(fetch.cmake)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 14)
set(BUILD_SHARED_LIBS OFF)
# Fused multiply-adds would make folded constants and decoded pictures depend on the host.
if(NOT MSVC)
  add_compile_options(-w -ffp-contract=off -ffunction-sections -fdata-sections)
else()
  add_compile_options(/bigobj /utf-8 $<$<C_COMPILER_ID:Clang>:/clang:-ffp-contract=off>)
endif()
set(made ${PROJECT_BINARY_DIR}/made)

function(pin name version url)
  cmake_parse_arguments(PARSE_ARGV 3 arg "" "SHA256;DEBIAN;TERMS" "SOURCES;INCLUDE;DEFINE")
  underglow_fetch(folder ${name} ${url} "${arg_SHA256}")
  set(${name} ${folder} PARENT_SCOPE)
  set(${name}_version ${version} PARENT_SCOPE)
  set(extension .txt)
  if(arg_TERMS MATCHES "\\.html$")
    set(extension .html)
  endif()
  set(license ${PROJECT_BINARY_DIR}/licenses/${name}${extension})
  configure_file(${folder}/${arg_TERMS} ${license} COPYONLY)
  list(TRANSFORM arg_INCLUDE PREPEND ${folder}/)
  if(arg_SOURCES)
    list(TRANSFORM arg_SOURCES PREPEND ${folder}/)
    file(GLOB sources ${arg_SOURCES})
    add_library(ug_${name} STATIC ${sources})
    set_target_properties(ug_${name} PROPERTIES UNDERGLOW_FILES "${sources}")
    target_compile_definitions(ug_${name} PRIVATE ${arg_DEFINE})
    target_include_directories(ug_${name} SYSTEM PUBLIC ${arg_INCLUDE})
  else()
    add_library(ug_${name} INTERFACE)
    target_include_directories(ug_${name} SYSTEM INTERFACE ${arg_INCLUDE})
  endif()
  set_target_properties(ug_${name} PROPERTIES UNDERGLOW_VERSION ${version}
                        UNDERGLOW_LICENSE ${license}
                        EXPORT_PROPERTIES "UNDERGLOW_VERSION;UNDERGLOW_LICENSE;UNDERGLOW_FILES")
endfunction()
include(pins.cmake)

# Lets a header be included under the name that it has once installed.
function(forward target name header)
  file(CONFIGURE OUTPUT ${made}/${target}/${name} CONTENT "#include \"${header}\"\n")
  target_include_directories(${target} SYSTEM INTERFACE ${made}/${target})
endfunction()

# Compiles many files as one, which takes a fraction of the time. RENAME lists the private names
# that several of the files use, and APART the files that clash in other ways.
function(unite target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "RENAME;APART")
  file(GLOB apart ${arg_APART})
  set_source_files_properties(${apart} TARGET_DIRECTORY ${target}
                              PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  set(code "#define UG_PASTE(a, b) a##b\n#define UG_JOIN(a, b) UG_PASTE(a, b)\n")
  foreach(name IN LISTS arg_RENAME)
    string(APPEND code "#define ${name} UG_JOIN(${name}_, UG_FILE)\n")
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 64
                        UNITY_BUILD_UNIQUE_ID UG_FILE UNITY_BUILD_CODE_BEFORE_INCLUDE "${code}")
endfunction()

string(REPLACE "." ";" parts ${glslang_version})
list(POP_FRONT parts major minor patch)
set(flavor "")
configure_file(${glslang}/build_info.h.tmpl ${made}/ug_glslang/glslang/build_info.h)
forward(ug_glslang glslang/SPIRV/GlslangToSpv.h ${glslang}/SPIRV/GlslangToSpv.h)
target_include_directories(ug_glslang PRIVATE ${made}/ug_glslang)
if(WIN32)
  target_sources(ug_glslang PRIVATE ${glslang}/glslang/OSDependent/Windows/ossource.cpp)
else()
  target_sources(ug_glslang PRIVATE ${glslang}/glslang/OSDependent/Unix/ossource.cpp)
endif()
if(NOT MSVC)
  target_compile_options(ug_glslang PRIVATE -fno-exceptions -fno-rtti "SHELL:-include cstdint")
endif()
unite(ug_glslang RENAME str_eq str_hash KeywordMap ReservedSet
      APART ${glslang}/SPIRV/*.cpp ${glslang}/*/CInterface/*.cpp ${glslang}/StandAlone/*.cpp
            ${glslang}/glslang/OSDependent/*/*.cpp ${glslang}/glslang/*/glslang_tab.cpp)

target_link_libraries(ug_lua PUBLIC $<$<BOOL:${UNIX}>:m>)

# MinGW's own printf rounds ties to even, as other systems do.
if(MINGW)
  target_compile_definitions(ug_lua PRIVATE __USE_MINGW_ANSI_STDIO=1)
  target_compile_definitions(ug_cjson PRIVATE __USE_MINGW_ANSI_STDIO=1)
endif()

forward(ug_cjson cjson/cJSON.h ${cjson}/cJSON.h)
target_compile_definitions(ug_cjson PUBLIC CJSON_HIDE_SYMBOLS)

target_compile_definitions(ug_spng PUBLIC SPNG_STATIC)
target_link_libraries(ug_spng PUBLIC ug_zlib)

file(CONFIGURE OUTPUT ${made}/ug_blake2/config.h CONTENT "#define NATIVE_LITTLE_ENDIAN\n")
target_include_directories(ug_blake2 PRIVATE ${made}/ug_blake2)

file(CONFIGURE OUTPUT ${made}/stb.c CONTENT [[
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image.h>
#include <stb_image_write.h>
]])
add_library(stb_images STATIC ${made}/stb.c)
target_include_directories(stb_images PRIVATE ${stb})
target_link_libraries(ug_stb INTERFACE stb_images)
set(helpers stb_images)

# Only on Linux does linking it in replace malloc.
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  add_library(mimalloc_override STATIC ${mimalloc}/src/static.c)
  target_include_directories(mimalloc_override PRIVATE ${mimalloc}/include)
  target_compile_definitions(mimalloc_override PRIVATE MI_MALLOC_OVERRIDE MI_STATIC_LIB)
  target_compile_options(mimalloc_override PRIVATE -fno-builtin-malloc -ftls-model=initial-exec)
  target_link_libraries(ug_mimalloc INTERFACE mimalloc_override)
  list(APPEND helpers mimalloc_override)
endif()

# These two pick and generate their sources, so their own CMake files build them.
set(CMAKE_POLICY_VERSION_MINIMUM 3.5)
add_subdirectory(${libuv} libuv EXCLUDE_FROM_ALL)
target_link_libraries(ug_libuv INTERFACE uv_a)

set(SPIRV-Headers_SOURCE_DIR ${spirv-headers})
set(SPIRV_SKIP_EXECUTABLES ON)
set(SPIRV_WERROR OFF)
set(SPIRV_ALLOW_TIMERS OFF)
set(SKIP_SPIRV_TOOLS_INSTALL ON)
add_subdirectory(${spirv-tools} spirv-tools EXCLUDE_FROM_ALL)
target_link_libraries(ug_spirv-tools INTERFACE SPIRV-Tools-opt)
unite(SPIRV-Tools-static RENAME kDefaultStepLimit
      APART ${spirv-tools}/source/operand.cpp ${spirv-tools}/source/ext_inst.cpp
            ${spirv-tools}/source/print.cpp)
unite(SPIRV-Tools-opt APART ${spirv-tools}/source/opt/remove_unused_interface_variables_pass.cpp
      RENAME HasFloatingPoint IsSeparator kConstantValueInIdx
      kDebugDeclareOperandVariableIndex kDebugFunctionOperandFunctionIndex
      kDebugValueOperandExpressionIndex kDecorationLocationInIdx kEntryPointFunctionIdInIdx
      kExtInstInstructionInIdx kExtInstSetIdInIdx kExtractCompositeIdInIdx kInsertCompositeIdInIdx
      kInsertObjectIdInIdx kLoopMergeContinueBlockIdInIdx kOpAccessChainInOperandIndexes
      kOpDecorateBuiltInLiteralInIdx kOpDecorateMemberBuiltInLiteralInIdx
      kOpDecorateMemberMemberInIdx kOpEntryPointInOperandInterface kSelectionMergeMergeBlockIdInIdx
      kSpvTypePointerTypeIdInIdx kSpvVariableStorageClassInIdx kStoreValIdInIdx
      kTypePointerStorageClassInIdx kTypePointerTypeIdInIdx kVariableInitIdInIdx
      kVariableStorageClassInIdx)
list(APPEND helpers uv_a SPIRV-Tools-static SPIRV-Tools-opt)

if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  add_custom_target(libraries ALL)
  add_dependencies(libraries ${helpers})
  get_directory_property(targets BUILDSYSTEM_TARGETS)
  list(FILTER targets INCLUDE REGEX "^ug_")
  export(TARGETS ${targets} ${helpers} FILE UnderglowLibraries.cmake)
endif()
