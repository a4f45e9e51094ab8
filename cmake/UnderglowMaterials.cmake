# underglow_add_materials(<name> SOURCES <file or folder>... [EMBED] [OUTPUT <pack>]
#                         [TARGETS <target>...] [TIERS <tier>...] [PROJECT <file>] [FLAGS <flag>...])
#
# Builds <name>.ugpack and <name>.h, and adds a library <name> for engines to link. Each source is
# compiled on its own and the parts are merged, so a change costs only the sources that it touches.
cmake_policy(PUSH)
cmake_policy(VERSION 3.20)

# The files that the program would take from these paths.
function(_underglow_find_sources result)
  set(sources)
  foreach(path IN LISTS ARGN)
    get_filename_component(path "${path}" ABSOLUTE)
    if(NOT IS_DIRECTORY "${path}")
      list(APPEND sources "${path}")
      continue()
    endif()
    string(REGEX REPLACE "[[*?]" "[\\0]" pattern "${path}")
    file(GLOB_RECURSE names FOLLOW_SYMLINKS RELATIVE "${path}" CONFIGURE_DEPENDS
         "${pattern}/*.[Ll][Uu][Aa]")
    foreach(name IN LISTS names)
      string(TOLOWER "/${name}" folded)
      if(NOT folded MATCHES "/[_.]|/underglow\\.lua$")
        list(APPEND sources "${path}/${name}")
      endif()
    endforeach()
  endforeach()
  list(REMOVE_DUPLICATES sources)
  set(${result} "${sources}" PARENT_SCOPE)
endfunction()

# A depfile cannot name a project or lock file that is yet to come. So this writes `stamp` anew when
# one appears in or above the folders of these files.
function(_underglow_stamp_settings stamp)
  set(folders ${ARGN})
  set(settings)
  while(folders)
    list(TRANSFORM folders REPLACE "/[^/]*$" "")
    list(FILTER folders INCLUDE REGEX "/")
    list(REMOVE_DUPLICATES folders)
    foreach(folder IN LISTS folders)
      string(REGEX REPLACE "[[*?]" "[\\0]" pattern "${folder}")
      file(GLOB found CONFIGURE_DEPENDS "${pattern}/underglow.lua" "${pattern}/underglow.lock")
      list(APPEND settings ${found})
    endforeach()
  endwhile()
  list(REMOVE_DUPLICATES settings)
  list(SORT settings)
  string(MD5 key "${settings}")
  file(CONFIGURE OUTPUT "${stamp}" CONTENT "${key}\n")
endfunction()

# Adds the rule for one source's part. Further arguments are flags.
function(_underglow_compile program stamp source part)
  set(output "${CMAKE_CURRENT_BINARY_DIR}/${part}")
  set(base "${CMAKE_CURRENT_BINARY_DIR}")
  cmake_policy(PUSH)
  # CMake rewrites a depfile for Ninja, and loses the escapes of these two. The old policy hands it
  # over as it is, with its target relative to the top of the build.
  if(CMAKE_GENERATOR MATCHES "Ninja" AND "${source};${ARGN}" MATCHES "[#$]")
    cmake_policy(SET CMP0116 OLD)
    set(base "${CMAKE_BINARY_DIR}")
    file(RELATIVE_PATH part "${base}" "${output}")
  endif()
  get_filename_component(label "${source}" NAME)
  add_custom_command(
    OUTPUT "${output}"
    COMMAND "${program}" build "${source}" -o "${part}" --depfile "${part}.d" ${ARGN}
    DEPENDS "${program}" "${stamp}"
    DEPFILE "${output}.d"
    WORKING_DIRECTORY "${base}"
    COMMENT "Compiling material ${label}"
    VERBATIM)
  cmake_policy(POP)
endfunction()

# Adds the rule for a source file that holds the pack, and writes its header.
function(_underglow_embed result symbol pack folder)
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  set(source "${folder}/${symbol}.cpp")
  if("C" IN_LIST languages)
    set(source "${folder}/${symbol}.c")
  endif()
  file(CONFIGURE OUTPUT "${folder}/${symbol}.h" @ONLY CONTENT [[
#pragma once
#include <stddef.h>
#ifdef __cplusplus
extern "C" {
#endif
extern const unsigned char @symbol@[];
extern const size_t @symbol@_size;
#ifdef __cplusplus
}
#endif
]])
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/UnderglowEmbed.cmake")
  add_custom_command(
    OUTPUT "${source}"
    COMMAND "${CMAKE_COMMAND}" "-DPACK=${pack}" "-DSYMBOL=${symbol}" "-DOUTPUT=${source}"
            -P "${script}"
    DEPENDS "${pack}" "${script}"
    VERBATIM)
  set(${result} "${source}" PARENT_SCOPE)
endfunction()

function(underglow_add_materials name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "EMBED" "OUTPUT;PROJECT" "SOURCES;TARGETS;TIERS;FLAGS")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "underglow_add_materials: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  _underglow_find_sources(sources ${arg_SOURCES})
  if(NOT sources)
    message(FATAL_ERROR "underglow_add_materials: SOURCES of '${name}' holds no materials")
  endif()
  if(NOT DEFINED arg_OUTPUT)
    set(arg_OUTPUT "${name}.ugpack")
  elseif(NOT arg_OUTPUT MATCHES "\\.ugpack$")
    message(FATAL_ERROR "underglow_add_materials: OUTPUT must end in .ugpack")
  endif()
  get_filename_component(pack "${arg_OUTPUT}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")

  set(program "$<TARGET_FILE:Underglow::underglow>")
  if(UNDERGLOW_PROGRAM)
    set(program "${UNDERGLOW_PROGRAM}")
  endif()
  set(flags ${arg_FLAGS})
  foreach(target IN LISTS arg_TARGETS)
    list(APPEND flags --target "${target}")
  endforeach()
  foreach(tier IN LISTS arg_TIERS)
    list(APPEND flags --tier "${tier}")
  endforeach()
  set(project)
  if(DEFINED arg_PROJECT)
    get_filename_component(project "${arg_PROJECT}" ABSOLUTE)
    list(APPEND flags --project "${project}")
  endif()

  # A part has a plain, relative name, which every tool reads back from the depfile unchanged.
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}.underglow")
  _underglow_stamp_settings("${folder}/settings.txt" ${sources} ${project})
  set(parts)
  set(part_paths)
  foreach(source IN LISTS sources)
    string(MD5 key "${source}")
    string(SUBSTRING ${key} 0 12 key)
    set(part "${name}.underglow/${key}.ugpack")
    _underglow_compile("${program}" "${folder}/settings.txt" "${source}" "${part}" ${flags})
    list(APPEND parts "${part}")
    list(APPEND part_paths "${CMAKE_CURRENT_BINARY_DIR}/${part}")
  endforeach()

  # The header is a byproduct so that it may keep its time, and its includers their objects.
  add_custom_command(
    OUTPUT "${pack}"
    BYPRODUCTS "${folder}/${name}.h"
    COMMAND "${program}" build ${parts} -o "${pack}" --header "${folder}/${name}.h"
    COMMAND "${CMAKE_COMMAND}" -E touch "${pack}"
    DEPENDS ${part_paths}
    COMMENT "Packing materials ${name}"
    VERBATIM)

  set(embedded)
  if(arg_EMBED)
    string(MAKE_C_IDENTIFIER "${name}_pack" symbol)
    _underglow_embed(embedded ${symbol} "${pack}" "${folder}")
    add_library(${name} STATIC "${embedded}")
    set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  else()
    add_library(${name} INTERFACE)
  endif()
  add_custom_target(${name}_pack ALL DEPENDS "${pack}" ${embedded})
  add_dependencies(${name} ${name}_pack)
  target_include_directories(${name} INTERFACE "$<BUILD_INTERFACE:${folder}>")
  target_link_libraries(${name} INTERFACE Underglow::runtime)
  set_target_properties(${name} PROPERTIES UNDERGLOW_PACK "${pack}")
endfunction()

cmake_policy(POP)
