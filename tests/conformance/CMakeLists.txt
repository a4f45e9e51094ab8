# Tests that draw. suite/ holds them, and each file in hosts/ is one API to run them on.
file(GLOB suite CONFIGURE_DEPENDS suite/*.c)
add_library(conformance_suite OBJECT ${suite})
target_link_libraries(conformance_suite PUBLIC underglow_compiler ${CMOCKA_LIBRARIES})
target_compile_definitions(conformance_suite PRIVATE SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")

# The program conformance_NAME and the test conformance/NAME, from a host's sources.
function(conformance_host name)
  add_executable(conformance_${name} ${ARGN})
  target_link_libraries(conformance_${name} PRIVATE conformance_suite)
  add_test(NAME conformance/${name} COMMAND conformance_${name})
endfunction()

pkg_check_modules(epoxy REQUIRED IMPORTED_TARGET epoxy)
foreach(name opengl gles)
  conformance_host(${name} hosts/opengl.c)
  target_link_libraries(conformance_${name} PRIVATE PkgConfig::epoxy)
endforeach()
target_compile_definitions(conformance_gles PRIVATE EMBEDDED=1)
