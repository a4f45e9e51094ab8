# cmake -DPACK=file -DSYMBOL=name -DOUTPUT=file -P UnderglowEmbed.cmake
# Writes the pack as an array in C or C++. Not as a string, whose length MSVC limits.
file(WRITE "${OUTPUT}.tmp" "#include \"${SYMBOL}.h\"

#ifdef _MSC_VER
__declspec(align(16))
#else
__attribute__((aligned(16)))
#endif
const unsigned char ${SYMBOL}[] = {
")
file(SIZE "${PACK}" size)
string(REPEAT "." 80 line)
foreach(offset RANGE 0 ${size} 65536)
  file(READ "${PACK}" bytes OFFSET ${offset} LIMIT 65536 HEX)
  string(REGEX REPLACE ".." "0x\\0," bytes "${bytes}")
  string(REGEX REPLACE "${line}" "\\0\n" bytes "${bytes}")
  file(APPEND "${OUTPUT}.tmp" "${bytes}")
endforeach()
file(APPEND "${OUTPUT}.tmp" "};\nconst size_t ${SYMBOL}_size = sizeof ${SYMBOL};\n")
file(RENAME "${OUTPUT}.tmp" "${OUTPUT}")
