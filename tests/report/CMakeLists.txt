# Each runs in Chromium. Those that need no WebGL run in Firefox too.
foreach(words page workbench reading "reading;firefox")
  string(REPLACE ";" "_" name "${words}")
  list(POP_FRONT words script)
  add_test(NAME report/${name}
           COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/${script}.js $<TARGET_FILE:underglow> ${words})
  set_tests_properties(report/${name} PROPERTIES LABELS unsanitized TIMEOUT 400 COST 50)
endforeach()
