add_executable(counts hosts/counts.c)
target_link_libraries(counts PRIVATE Underglow::runtime)
underglow_strict(counts)
