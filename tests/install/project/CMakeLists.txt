# An engine's project, which gets Underglow from an installation or from a git URL.
cmake_minimum_required(VERSION 3.20)
project(Game LANGUAGES C)

if(UNDERGLOW_URL)
  include(FetchContent)
  FetchContent_Declare(Underglow GIT_REPOSITORY ${UNDERGLOW_URL} GIT_TAG main)
  FetchContent_MakeAvailable(Underglow)
else()
  find_package(Underglow 0.1 REQUIRED)
endif()

underglow_add_materials(materials SOURCES "${MATERIALS}" TARGETS glsl spirv EMBED)
add_executable(game game.c)
target_link_libraries(game PRIVATE materials)

underglow_add_materials(server SOURCES "${MATERIALS}/b.lua" TARGETS none TIERS low
                        OUTPUT data/server.ugpack)

add_executable(editor editor.c)
target_link_libraries(editor PRIVATE Underglow::compiler)
