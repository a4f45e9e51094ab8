# Gives Underglow::runtime, Underglow::compiler, Underglow::underglow and underglow_add_materials().
include("${CMAKE_CURRENT_LIST_DIR}/UnderglowTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/UnderglowMaterials.cmake")
