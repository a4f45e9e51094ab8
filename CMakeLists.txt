cmake_minimum_required(VERSION 3.20)
project(Underglow VERSION 0.2.0 LANGUAGES C CXX)

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" top_level)
option(UNDERGLOW_TESTS "Build the tests and the examples" OFF)
option(UNDERGLOW_INSTALL "Add the rules that install and package Underglow" ${top_level})
option(UNDERGLOW_LTO "Optimise the compiler at link time" OFF)
option(UNDERGLOW_WERROR "Treat warnings as errors" OFF)

if(top_level AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
if(top_level)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

# Warnings for the product's own source. Fused multiply-adds would make folding depend on the host.
function(underglow_strict target)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wconversion -ffp-contract=off
                           $<$<BOOL:${UNDERGLOW_WERROR}>:-Werror>)
    # Named constants are enumerators here. Only C++ deprecates mixing them with other numbers.
    if(CMAKE_C_COMPILER_ID MATCHES Clang)
      target_compile_options(${target} PRIVATE -Wno-enum-float-conversion -Wno-enum-enum-conversion)
    endif()
    return()
  endif()
  target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS)
  target_compile_options(${target} PRIVATE /W3 $<$<BOOL:${UNDERGLOW_WERROR}>:/WX>
                         $<$<C_COMPILER_ID:Clang>:/clang:-ffp-contract=off>)
endfunction()
if(MSVC)
  add_compile_options(/utf-8 "$<$<COMPILE_LANG_AND_ID:C,MSVC>:/experimental:c11atomics;/Zc:preprocessor>")
endif()

include(cmake/sanitizers.cmake)
include(cmake/dependencies.cmake)
add_subdirectory(runtime)

# The compiler also goes into a shared library, which exports its public header alone.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
if(MINGW)
  # Its own printf rounds ties to even, as other systems do.
  add_compile_definitions(__USE_MINGW_ANSI_STDIO=1)
endif()
# Not the runtime, whose archive goes to other people's linkers.
if(UNDERGLOW_LTO)
  add_compile_options($<$<COMPILE_LANGUAGE:C>:-flto>)
  add_link_options(-flto)
endif()
add_subdirectory(backends)
add_subdirectory(tools)
add_subdirectory(templates)
add_subdirectory(compiler)
include(cmake/cli.cmake)
include(cmake/library.cmake)
include(cmake/UnderglowMaterials.cmake)

if(UNDERGLOW_INSTALL)
  include(cmake/install.cmake)
endif()

if(UNDERGLOW_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()
