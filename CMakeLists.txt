cmake_minimum_required(VERSION 3.20)
project(Underglow VERSION 0.1.0 LANGUAGES C CXX)

option(UNDERGLOW_TESTS "Build the tests and the examples" ON)
option(UNDERGLOW_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Warnings for the product's own source. Fused multiply-adds would make folding depend on the host.
function(underglow_strict target)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wconversion -ffp-contract=off
                           $<$<BOOL:${UNDERGLOW_WERROR}>:-Werror>)
  endif()
endfunction()

include(cmake/sanitizers.cmake)
include(cmake/dependencies.cmake)
add_subdirectory(runtime)
add_subdirectory(backends)
add_subdirectory(templates)
add_subdirectory(compiler)
include(cmake/cli.cmake)

if(UNDERGLOW_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()
