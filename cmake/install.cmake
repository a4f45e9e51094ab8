# What `cmake --install` and CPack deliver. All of it still works after a move.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set_target_properties(underglow_runtime PROPERTIES EXPORT_NAME runtime)
set_target_properties(underglow_library PROPERTIES EXPORT_NAME compiler)
install(TARGETS underglow underglow_runtime underglow_library EXPORT Underglow
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES runtime/underglow.h compiler/api/underglow_compiler.h TYPE INCLUDE)
install(DIRECTORY runtime bazel DESTINATION ${CMAKE_INSTALL_DATADIR}/underglow)
install(FILES examples/hosts/stage.h DESTINATION ${CMAKE_INSTALL_DATADIR}/underglow)
install(DIRECTORY docs/ DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/underglow)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/underglow RENAME copyright)
# Pinned libraries are part of the program.
foreach(name IN LISTS libraries)
  get_target_property(license ug_${name} UNDERGLOW_LICENSE)
  if(license)
    install(FILES ${license} DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/underglow/licenses)
  endif()
endforeach()

# The program prints its own man page and completions. A cross build needs one that runs here.
set(printer underglow)
if(CMAKE_CROSSCOMPILING)
  set(printer "${UNDERGLOW_PROGRAM}")
endif()
function(underglow_install_printed name folder)
  set(file ${PROJECT_BINARY_DIR}/printed/${name})
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/printed)
  add_custom_command(TARGET underglow POST_BUILD COMMAND ${printer} ${ARGN} > ${file} VERBATIM)
  install(FILES ${file} DESTINATION ${folder})
endfunction()
if(printer AND NOT WIN32)
  set(data ${CMAKE_INSTALL_DATADIR})
  underglow_install_printed(underglow.1 ${CMAKE_INSTALL_MANDIR}/man1 --manual)
  underglow_install_printed(underglow ${data}/bash-completion/completions --completion bash)
  underglow_install_printed(_underglow ${data}/zsh/site-functions --completion zsh)
  underglow_install_printed(underglow.fish ${data}/fish/vendor_completions.d --completion fish)
endif()

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/Underglow)
install(EXPORT Underglow NAMESPACE Underglow:: FILE UnderglowTargets.cmake DESTINATION ${package})
write_basic_package_version_file(UnderglowConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/UnderglowConfig.cmake cmake/UnderglowMaterials.cmake cmake/UnderglowEmbed.cmake
              ${PROJECT_BINARY_DIR}/UnderglowConfigVersion.cmake
        DESTINATION ${package})

file(RELATIVE_PATH includes_from_pc ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
foreach(name underglow underglow-compiler)
  configure_file(cmake/${name}.pc.in ${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endforeach()

if(top_level)
  set(CPACK_GENERATOR TGZ)
  if(EXISTS /etc/debian_version)
    list(APPEND CPACK_GENERATOR DEB)
  endif()
  set(CPACK_PACKAGE_NAME underglow)
  set(CPACK_PACKAGE_CONTACT "The Underglow authors")
  set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Material compiler with quality tiers and cost budgets")
  set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
      "Compiles materials written in Lua to SPIR-V, GLSL, GLSL ES, HLSL, MSL and WGSL.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  include(CPack)
endif()
