# The tests that need wine, Microsoft's compilers, Dawn or an engine. Only `ctest -C foreign` has them,
# which is how `./run conformance` and `./run engines` run them side by side.
function(foreign_test name cost)
  add_test(NAME ${name} CONFIGURATIONS foreign COMMAND ${ARGN}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES COST ${cost} SKIP_RETURN_CODE 77)
endfunction()

foreign_test(foreign/hlsl_compiles 60 tests/microsoft/conformance.sh $<TARGET_FILE:underglow>)
foreign_test(foreign/direct3d_rules 10 test_direct3d)
foreign_test(foreign/direct3d 150 conformance_direct3d)
foreign_test(foreign/direct3d_host 70 tests/hosts/direct3d.sh ${PROJECT_BINARY_DIR})
foreign_test(foreign/wgsl_compiles 10 tests/dawn/conformance.sh $<TARGET_FILE:underglow>)
foreign_test(foreign/webgpu 100 conformance_webgpu)
foreign_test(foreign/webgpu_graphs 30 property_webgpu 150 5001)

foreign_test(engines/godot_forward_plus 150 node tests/engines/godot.js ${PROJECT_BINARY_DIR}
             forward_plus)
foreign_test(engines/godot_compatibility 120 node tests/engines/godot.js ${PROJECT_BINARY_DIR}
             compatibility starter)
foreign_test(engines/three 100 node tests/engines/three.js ${PROJECT_BINARY_DIR})
foreign_test(engines/raylib 40 node tests/engines/raylib.js ${PROJECT_BINARY_DIR})
foreign_test(engines/import 40 node tests/engines/import.js ${PROJECT_BINARY_DIR})

foreign_test(engines/bazel 100 tests/bazel/run.sh $<TARGET_FILE:underglow>)
