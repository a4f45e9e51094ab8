# The libraries that every release is built from.
#
#   pin(NAME VERSION URL SHA256 sum DEBIAN package TERMS file
#       [SOURCES glob...] [INCLUDE folder...] [DEFINE macro...])
#
# A row gives the target ug_NAME. Its paths are inside the archive at URL, and CMakeLists.txt adds
# what they cannot say. TERMS is the licence. DEBIAN is where `./run release` takes the same version from: a source
# package and its suite, or, for headers alone, a binary package after "deb:". "bundled" is
# what debian_NAME.cmake takes out of another package.
set(khronos https://github.com/KhronosGroup)

pin(glslang 12.0.0 ${khronos}/glslang/archive/refs/tags/12.0.0.tar.gz
    SHA256 7cb45842ec1d4b6ea775d624c3d2d8ba9450aa416b0482b0cc7e4fdd399c3d75
    DEBIAN glslang/bookworm TERMS LICENSE.txt
    SOURCES glslang/CInterface/*.cpp glslang/GenericCodeGen/*.cpp glslang/HLSL/*.cpp
            glslang/MachineIndependent/*.cpp glslang/MachineIndependent/preprocessor/*.cpp
            OGLCompilersDLL/*.cpp StandAlone/ResourceLimits.cpp StandAlone/resource_limits_c.cpp
            SPIRV/GlslangToSpv.cpp SPIRV/InReadableOrder.cpp SPIRV/Logger.cpp SPIRV/SpvBuilder.cpp
            SPIRV/SpvPostProcess.cpp SPIRV/CInterface/*.cpp
    INCLUDE . DEFINE ENABLE_HLSL ENABLE_OPT=0)

pin(spirv-headers 1.3.239 ${khronos}/SPIRV-Headers/archive/refs/tags/sdk-1.3.239.0.tar.gz
    SHA256 fdaf6670e311cd1c08ae90bf813e89dd31630205bc60030ffd25fb0af39b51fe
    DEBIAN deb:spirv-headers/bookworm TERMS LICENSE
    INCLUDE include)

pin(spirv-tools 2023.1 ${khronos}/SPIRV-Tools/archive/refs/tags/v2023.1.tar.gz
    SHA256 f3d8245aeb89f098c01dddaa566f9c0f2aab4a3d62a9020afaeb676b5e7e64d4
    DEBIAN spirv-tools/bookworm TERMS LICENSE)

pin(spirv-cross 1.3.239 ${khronos}/SPIRV-Cross/archive/refs/tags/sdk-1.3.239.0.tar.gz
    SHA256 a1695022880e7ef3c2d407647f79876045dc2a3ed012753adc71ead5cc5178ba
    DEBIAN spirv-cross/bookworm TERMS LICENSE
    SOURCES spirv_cfg.cpp spirv_cross.cpp spirv_cross_c.cpp spirv_cross_parsed_ir.cpp
            spirv_parser.cpp spirv_glsl.cpp spirv_hlsl.cpp spirv_msl.cpp
    INCLUDE . DEFINE SPIRV_CROSS_C_API_GLSL=1 SPIRV_CROSS_C_API_HLSL=1 SPIRV_CROSS_C_API_MSL=1)

pin(vulkan-headers 1.3.239 ${khronos}/Vulkan-Headers/archive/refs/tags/sdk-1.3.239.0.tar.gz
    SHA256 865fa8e8e8314fcca60777a92f50bd0cf612205a36e719d6975482d3366f619e
    DEBIAN deb:libvulkan-dev/bookworm TERMS LICENSE.txt
    INCLUDE include)

pin(lua 5.4.7 https://www.lua.org/ftp/lua-5.4.7.tar.gz
    SHA256 9fbf5e28ef86c69858f6d3d34eccc32e911c1a28b4120ff3e84aaa70cfbf1e30
    DEBIAN lua5.4/trixie TERMS doc/readme.html
    SOURCES src/l[a-t]*.c src/lundump.c src/lutf8lib.c src/lvm.c src/lzio.c
    INCLUDE src DEFINE LUA_COMPAT_5_3 $<$<NOT:$<PLATFORM_ID:Windows>>:LUA_USE_POSIX>)

pin(cjson 1.7.18 https://github.com/DaveGamble/cJSON/archive/refs/tags/v1.7.18.tar.gz
    SHA256 3aa806844a03442c00769b83e99970be70fbef03735ff898f4811dd03b9f5ee5
    DEBIAN cjson/trixie TERMS LICENSE
    SOURCES cJSON.c DEFINE ENABLE_LOCALES)

pin(cgltf 1.13 https://github.com/jkuhlmann/cgltf/archive/refs/tags/v1.13.tar.gz
    SHA256 053d5320097334767486c6e33d01dd1b1c6224eac82aac2d720f4ec456d8c50b
    DEBIAN bundled TERMS LICENSE
    INCLUDE .)

pin(tinyobjloader 2.0.0~rc10
    https://github.com/tinyobjloader/tinyobjloader/archive/refs/tags/v2.0.0rc10.zip
    SHA256 07d5a575395a61f0fa80ea73290dbe5863ef3b67070d3ecda3f8305c40415cd1
    DEBIAN tinyobjloader/bookworm TERMS LICENSE
    INCLUDE .)

pin(libuv 1.44.2 https://github.com/libuv/libuv/archive/refs/tags/v1.44.2.tar.gz
    SHA256 e6e2ba8b4c349a4182a33370bb9be5e23c51b32efb9b9e209d0e8556b73a48da
    DEBIAN libuv1/bookworm TERMS LICENSE)

pin(stb 20220908
    https://github.com/nothings/stb/archive/8b5f1f37b5b75829fc72d38e7b5d4bcbf8a26d55.tar.gz
    SHA256 c47cf5abe21e1d620afccd159c23fe71dfa86eb270015a7646a4f79e9bfd5503
    DEBIAN libstb/bookworm TERMS LICENSE
    INCLUDE .)

pin(zlib 1.3.1 https://github.com/madler/zlib/releases/download/v1.3.1/zlib-1.3.1.tar.gz
    SHA256 9a93b2b7dfdac77ceba5a558a580e74667dd6fede4585b91eefb60f03b72df23
    DEBIAN zlib/trixie TERMS LICENSE
    SOURCES adler32.c compress.c crc32.c deflate.c inf*.c trees.c uncompr.c zutil.c
    INCLUDE .)

pin(spng 0.7.4 https://github.com/randy408/libspng/archive/refs/tags/v0.7.4.tar.gz
    SHA256 47ec02be6c0a6323044600a9221b049f63e1953faf816903e7383d4dc4234487
    DEBIAN libspng/trixie TERMS LICENSE
    SOURCES spng/spng.c INCLUDE spng)

pin(zstd 1.5.7 https://github.com/facebook/zstd/releases/download/v1.5.7/zstd-1.5.7.tar.gz
    SHA256 eb33e51f49a15e023950cd7825ca74a4a2b43db8354825ac24fc1b7ee09e6fa3
    DEBIAN libzstd/trixie TERMS LICENSE
    SOURCES lib/common/*.c lib/compress/*.c lib/decompress/*.c
    INCLUDE lib DEFINE ZSTD_DISABLE_ASM ZSTD_TRACE=0 ZSTDLIB_VISIBLE= ZSTDERRORLIB_VISIBLE=)

pin(blake2 0.98.1 https://github.com/BLAKE2/libb2/releases/download/v0.98.1/libb2-0.98.1.tar.gz
    SHA256 53626fddce753c454a3fea581cbbc7fe9bbcf0bc70416d48fdbbf5d87ef6c72e
    DEBIAN libb2/bookworm TERMS COPYING
    SOURCES src/blake2b-ref.c INCLUDE src DEFINE SUFFIX=)

pin(mimalloc 2.0.9 https://github.com/microsoft/mimalloc/archive/refs/tags/v2.0.9.tar.gz
    SHA256 4a29edae32a914a706715e2ac8e7e4109e25353212edeed0888f4e3e15db5850
    DEBIAN mimalloc/bookworm TERMS LICENSE
    INCLUDE include)
