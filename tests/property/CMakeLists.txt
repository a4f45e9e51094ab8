add_library(property_suite OBJECT generate.c main.c reference.c)
target_link_libraries(property_suite PUBLIC underglow_compiler)

pkg_check_modules(epoxy REQUIRED IMPORTED_TARGET epoxy)

# The program property_NAME draws with the same host as conformance_NAME.
foreach(name opengl vulkan)
  get_target_property(sources conformance_${name} SOURCES)
  get_target_property(libraries conformance_${name} LINK_LIBRARIES)
  list(TRANSFORM sources PREPEND ../conformance/)
  list(REMOVE_ITEM libraries conformance_suite)
  add_executable(property_${name} ${sources})
  target_link_libraries(property_${name} PRIVATE property_suite ${libraries})
  add_test(NAME property/${name} COMMAND property_${name})
endforeach()

# Mesa leaks as it unloads, and one host is enough under sanitizers.
set_tests_properties(property/opengl PROPERTIES ENVIRONMENT LSAN_OPTIONS=detect_leaks=0)
set_tests_properties(property/vulkan PROPERTIES LABELS unsanitized)
