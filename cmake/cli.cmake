# The `underglow` program, at the top of the build folder.
file(GLOB cli_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/compiler/cli/*.c)
add_executable(underglow ${cli_sources})
add_executable(Underglow::underglow ALIAS underglow)
target_compile_definitions(underglow PRIVATE UG_VERSION="${PROJECT_VERSION}")
target_link_libraries(underglow PRIVATE underglow_compiler underglow_starter)
set_target_properties(underglow PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
underglow_strict(underglow)

# The limits on nesting count on the 8 MB of stack that other systems give.
if(MSVC)
  target_link_options(underglow PRIVATE /STACK:8388608)
elseif(WIN32)
  target_link_options(underglow PRIVATE LINKER:--stack,8388608 -static)
endif()
target_link_libraries(underglow PRIVATE $<$<PLATFORM_ID:Windows>:shell32>)

# SPIRV-Cross and the validator spend a fifth of their time in the system's allocator.
if(TARGET ug_mimalloc AND CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT UNDERGLOW_SANITIZE)
  target_link_libraries(underglow PRIVATE ug_mimalloc)
else()
  list(REMOVE_ITEM libraries mimalloc)
endif()

# The lines of --version, as an array's initialiser.
set(lines "")
foreach(name IN LISTS libraries)
  get_target_property(version ug_${name} UNDERGLOW_VERSION)
  string(APPEND lines "\"${name} ${version}\",")
endforeach()
set_source_files_properties(${PROJECT_SOURCE_DIR}/compiler/cli/lasting.c PROPERTIES
                            COMPILE_DEFINITIONS "UG_LIBRARIES=${lines}")

# Loading the shared C++ library is a tenth of the time that one material takes.
include(CheckLinkerFlag)
check_linker_flag(CXX "-static-libstdc++;-static-libgcc" UNDERGLOW_HAS_STATIC_CXX)
if(UNDERGLOW_HAS_STATIC_CXX AND CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT UNDERGLOW_SANITIZE)
  target_link_options(underglow PRIVATE -static-libstdc++ -static-libgcc)
endif()

# Relocating the libraries' tables would be another tenth.
if(UNDERGLOW_STATIC AND CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT UNDERGLOW_SANITIZE)
  set_target_properties(underglow PROPERTIES POSITION_INDEPENDENT_CODE OFF)
  target_link_options(underglow PRIVATE -no-pie)
endif()

# A digest of the sources. With the libraries' versions, it keeps other builds' results out of use.
file(GLOB_RECURSE own_sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     backends/* compiler/* runtime/* templates/*)
file(CONFIGURE OUTPUT identity.txt CONTENT "${own_sources}")
add_custom_command(
  OUTPUT ${PROJECT_BINARY_DIR}/identity.c
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_BINARY_DIR} -P cmake/identity.cmake
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  DEPENDS ${own_sources} ${PROJECT_BINARY_DIR}/identity.txt cmake/identity.cmake
  VERBATIM)
target_sources(underglow PRIVATE ${PROJECT_BINARY_DIR}/identity.c)
