# The example hosts, run as their users run them. Status 77 is a skip.
foreach(name pictures reload samples)
  add_test(NAME hosts/${name}
           COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh $<TARGET_FILE:underglow>
                   $<TARGET_FILE:viewer> $<TARGET_FILE:vulkan_host>)
  set_tests_properties(hosts/${name} PROPERTIES LABELS unsanitized)
  set_tests_properties(hosts/${name} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
