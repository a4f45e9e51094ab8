foreach(name maps models)
  add_test(NAME meshes/${name} COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/${name}.js $<TARGET_FILE:underglow>)
endforeach()
