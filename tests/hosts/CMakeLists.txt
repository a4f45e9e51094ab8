# The example hosts, run as their users run them. Status 77 is a skip.
foreach(name pictures reload samples)
  add_test(NAME hosts/${name}
           COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh $<TARGET_FILE:underglow>
                   $<TARGET_FILE:viewer> $<TARGET_FILE:vulkan_host>)
  set_tests_properties(hosts/${name} PROPERTIES LABELS unsanitized)
  set_tests_properties(hosts/${name} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()

add_executable(rays rays.c)
target_link_libraries(rays PRIVATE host_park)
add_executable(scene_with_keys keys.c ${PROJECT_SOURCE_DIR}/examples/hosts/scene/main.c)
target_link_libraries(scene_with_keys PRIVATE host_opengl host_park)
underglow_strict(rays)
underglow_strict(scene_with_keys)
add_test(NAME hosts/scene
         COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/scene.sh $<TARGET_FILE:underglow>
                 $<TARGET_FILE:scene> $<TARGET_FILE:rays> $<TARGET_FILE:scene_with_keys>)
set_tests_properties(hosts/scene PROPERTIES LABELS unsanitized)

# For direct3d.sh. It needs wine and Microsoft's compiler, so `./run conformance` runs it.
add_executable(add_bytecode add_bytecode.c)
target_link_libraries(add_bytecode PRIVATE underglow_compiler)
underglow_strict(add_bytecode)

add_test(NAME hosts/unpack
         COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/unpack.sh $<TARGET_FILE:underglow> $<TARGET_FILE:unpack>)
