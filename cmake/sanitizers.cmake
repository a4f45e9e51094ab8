set(UNDERGLOW_SANITIZE "" CACHE STRING "Sanitizers: address (with undefined behaviour) or thread")

if(UNDERGLOW_SANITIZE STREQUAL "address")
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  # glslang is built without the type information that UBSan would otherwise ask for.
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-fno-rtti>")
  add_compile_definitions(UG_EXACT_ARENAS=1)
elseif(UNDERGLOW_SANITIZE STREQUAL "thread")
  set(sanitizers -fsanitize=thread)
elseif(UNDERGLOW_SANITIZE)
  message(FATAL_ERROR "UNDERGLOW_SANITIZE must be address or thread")
endif()

if(UNDERGLOW_SANITIZE)
  add_compile_options(${sanitizers} -fno-omit-frame-pointer)
  add_link_options(${sanitizers})
  add_compile_definitions(UG_SLOWDOWN=20)
endif()
