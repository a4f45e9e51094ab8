add_executable(write_named_pack write_named_pack.c)
target_link_libraries(write_named_pack PRIVATE underglow_compiler)

# Each NAME.sh is a test of the program, as a user calls it.
file(GLOB scripts CONFIGURE_DEPENDS *.sh)
list(FILTER scripts EXCLUDE REGEX "/(common|pixels|hostile)\\.sh$")
foreach(script ${scripts})
  get_filename_component(name ${script} NAME_WE)
  add_test(NAME cli/${name}
           COMMAND bash ${script} $<TARGET_FILE:underglow> $<TARGET_FILE:write_named_pack>)
endforeach()
set_tests_properties(cli/lint_measured cli/gpu_shims cli/windows PROPERTIES SKIP_RETURN_CODE 77)
set_tests_properties(cli/edits PROPERTIES LABELS unsanitized COST 100)
