find_package(cmocka REQUIRED)
set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_SOURCE_DIR}/environment.cmake)

# Each unit/NAME.c is a cmocka program.
file(GLOB units CONFIGURE_DEPENDS unit/*.c)
foreach(source ${units})
  get_filename_component(name ${source} NAME_WE)
  add_executable(test_${name} ${source})
  target_link_libraries(test_${name} PRIVATE underglow_compiler ${CMOCKA_LIBRARIES})
  target_compile_definitions(test_${name} PRIVATE SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
  add_test(NAME unit/${name} COMMAND test_${name})
endforeach()

add_custom_command(OUTPUT de_DE/LC_NUMERIC COMMAND localedef -i de_DE -f ISO-8859-1 ./de_DE)
target_sources(test_locale PRIVATE de_DE/LC_NUMERIC)
set_tests_properties(unit/locale PROPERTIES ENVIRONMENT LOCPATH=${CMAKE_CURRENT_BINARY_DIR})

# Engines compile the runtime as C99 or as C++.
if(NOT MSVC)
  set(strictly -pedantic -Wall -Wextra -Wconversion -Werror -fsyntax-only
               ${PROJECT_SOURCE_DIR}/runtime/underglow.c)
  add_test(NAME runtime/c99 COMMAND ${CMAKE_C_COMPILER} -std=c99 ${strictly})
  add_test(NAME runtime/c++ COMMAND ${CMAKE_CXX_COMPILER} -std=c++11 -x c++ ${strictly})
  add_test(NAME runtime/grown COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/runtime/grown.sh ${CMAKE_C_COMPILER})
  add_test(NAME runtime/limits COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/runtime/limits.sh ${CMAKE_C_COMPILER})
endif()

# The long tests in these have a COST, about their seconds, so that ctest starts them first.
add_subdirectory(cli)
add_subdirectory(docs)
add_subdirectory(install)
add_subdirectory(conformance)
add_subdirectory(hosts)
add_subdirectory(meshes)
add_subdirectory(report)
add_subdirectory(webgpu)
add_subdirectory(property)
include(foreign.cmake)
