find_package(cmocka REQUIRED)

# Each unit/NAME.c is a cmocka program.
file(GLOB units CONFIGURE_DEPENDS unit/*.c)
foreach(source ${units})
  get_filename_component(name ${source} NAME_WE)
  add_executable(test_${name} ${source})
  target_link_libraries(test_${name} PRIVATE underglow_compiler ${CMOCKA_LIBRARIES})
  add_test(NAME unit/${name} COMMAND test_${name})
endforeach()
