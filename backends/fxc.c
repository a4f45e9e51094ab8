#include "backends/fxc.h"

#include "backends/result.h"

#define WAY_OUT "; build hlsl in its place, with --target or the project's 'targets'"

#ifdef _WIN32
#define COBJMACROS
#include <uv.h>

#include <d3dcompiler.h>
#include <stdlib.h>
#include <string.h>

static pD3DCompile compile;
static char library_path[4 * MAX_PATH];

/* From beside the program, or else from Windows. The current folder is not searched. */
static void load(void) {
    HMODULE library = LoadLibraryExW(L"d3dcompiler_47.dll", NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    wchar_t wide[MAX_PATH] = {0};
    if (library && GetModuleFileNameW(library, wide, MAX_PATH - 1))
        WideCharToMultiByte(CP_UTF8, 0, wide, -1, library_path, sizeof library_path, NULL, NULL);
    if (library)
        compile = (pD3DCompile)(void (*)(void))GetProcAddress(library, "D3DCompile");
}

const char *ug_load_fxc(void) {
    static uv_once_t once = UV_ONCE_INIT;
    uv_once(&once, load);
    return compile ? NULL : "dxbc needs d3dcompiler_47.dll, which Windows cannot load" WAY_OUT;
}

const char *ug_fxc_path(void) {
    return library_path;
}

ug_backend_result ug_compile_with_fxc(const char *hlsl, const char *profile, size_t *size) {
    ID3DBlob *code = NULL, *errors = NULL;
    ug_backend_result result = {0};
    if (FAILED(compile(hlsl, strlen(hlsl), "hlsl", NULL, NULL, "main", profile,
                       D3DCOMPILE_OPTIMIZATION_LEVEL3, 0, &code, &errors))) {
        result = ug_backend_result_copy(false, errors ? ID3D10Blob_GetBufferPointer(errors)
                                                      : "it gave no reason");
    } else {
        *size = ID3D10Blob_GetBufferSize(code);
        result.text = malloc(*size);
        result.ok = result.text != NULL;
        if (result.ok)
            memcpy(result.text, ID3D10Blob_GetBufferPointer(code), *size);
        ID3D10Blob_Release(code);
    }
    if (errors)
        ID3D10Blob_Release(errors);
    return result;
}

#else

const char *ug_fxc_path(void) {
    return "";
}

const char *ug_load_fxc(void) {
    return "dxbc is compiled by Windows's own d3dcompiler_47.dll, so it can be built only on "
           "Windows" WAY_OUT;
}

ug_backend_result ug_compile_with_fxc(const char *hlsl, const char *profile, size_t *size) {
    (void)hlsl;
    (void)profile;
    *size = 0;
    return ug_backend_result_copy(false, ug_load_fxc());
}

#endif
