#include "tests/conformance/hosts/metal_compile.h"

#include <ctype.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "compiler/support/buffer.h"
#include "compiler/support/drafts.h"
#include "compiler/support/files.h"
#include "compiler/support/set.h"

extern char **environ; // NOLINT(readability-redundant-declaration): only some libcs declare it.

enum { LARGEST_FILE = 1 << 24 };

/* Declaring all 340 swizzles on every type would take most of clang's time. */
static void define_swizzles(ug_buffer *source, const char *code) {
    ug_strings seen = {0};
    ug_buffer_print(source, "#define SWIZZLES(X)");
    for (const char *dot = strchr(code, '.'); dot; dot = strchr(dot + 1, '.')) {
        size_t size = strspn(dot + 1, "xyzw");
        if (!size || size > 4 || isalnum((unsigned char)dot[size + 1]) || dot[size + 1] == '_')
            continue;
        const char *letters = ug_copy(source->arena, dot + 1, size);
        if (ug_strings_find(&seen, letters) < 0) {
            UG_PUSH(source->arena, &seen, letters);
            ug_buffer_print(source, " X(%zu, %s)", size, letters);
        }
    }
    ug_buffer_print(source, "\n");
}

/* SPIRV-Cross's array type has a subscript for each address space, and C++ has only one space. So
 * all are left out but the first, which are those for `thread`. */
static void print_code(ug_buffer *source, const char *code) {
    const char *others = strstr(code, "    device T& operator []");
    const char *end = others ? strstr(others, "\n};") : NULL;
    if (end)
        ug_buffer_print(source, "#line 1\n%.*s%s", (int)(others - code), code, end);
    else
        ug_buffer_print(source, "#line 1\n%s", code);
}

static void pass_argument(ug_buffer *source, const metal_declaration *argument) {
    const char *attribute = argument->attribute;
    if (strcmp(attribute, "buffer") == 0)
        ug_buffer_print(source, "(%s)*(const char *)call->buffers[%u]", argument->type,
                        argument->index);
    else if (strcmp(attribute, "stage_in") == 0)
        ug_buffer_print(source, "in");
    else if (strcmp(attribute, "position") == 0)
        ug_buffer_print(source, "position");
    else if (strcmp(attribute, "front_facing") == 0 || strstr(attribute, "_id"))
        ug_buffer_print(source, "call->%s", attribute);
    else
        ug_buffer_print(source, "%s{%u}", argument->type, argument->index);
}

/* Does what Metal does with the attributes. */
static void define_caller(ug_buffer *source, const metal_text *text) {
    ug_buffer_print(source, "extern \"C\" void run(metal_call *call) {\n"
                            "current_call = call;\n"
                            "float4 position;\n"
                            "load_input(position, call->position);\n");
    if (text->inputs.count)
        ug_buffer_print(source, "%s_in in;\n", text->entry_point);
    for (uint32_t i = 0; i < text->inputs.count; i++)
        ug_buffer_print(source, "load_input(in.%s, call->inputs[%u]);\n",
                        text->inputs.items[i].name, text->inputs.items[i].index);
    ug_buffer_print(source, "%s%s(", text->outputs.count ? "auto out = " : "", text->entry_point);
    for (uint32_t i = 0; i < text->arguments.count; i++) {
        ug_buffer_print(source, "%s", i ? ", " : "");
        pass_argument(source, &text->arguments.items[i]);
    }
    ug_buffer_print(source, ");\n");
    for (uint32_t i = 0; i < text->outputs.count; i++) {
        const metal_declaration *output = &text->outputs.items[i];
        if (strncmp(output->attribute, "position", strlen("position")) == 0)
            ug_buffer_print(source, "store_output(call->position, out.%s);\n", output->name);
        else if (strcmp(output->attribute, "depth") == 0)
            ug_buffer_print(source, "store_output(call->position + 2, out.%s);\n", output->name);
        else
            ug_buffer_print(source, "store_output(call->outputs[%u], out.%s);\n", output->index,
                            output->name);
    }
    ug_buffer_print(source, "}\n");
}

static const char *read_text(ug_arena *arena, const char *path) {
    ug_bytes contents;
    const char *failure = ug_read_file(arena, path, LARGEST_FILE, &contents);
    return failure ? ug_format_string(arena, "%s: %s", path, failure) : contents.data;
}

typedef struct compilation {
    const char *library, *unfinished, *log;
    pid_t process; /* 0 if the library was there already. */
} compilation;

static const char *start(ug_arena *arena, const metal_text *text, compilation *job) {
    ug_buffer source = {.arena = arena};
    define_swizzles(&source, text->code);
    print_code(&source, text->code);
    define_caller(&source, text);
    const char *key =
        ug_format_string(arena, "%s%s%s", source.data, read_text(arena, METAL_LIBRARY "/call.h"),
                         read_text(arena, METAL_LIBRARY "/metal_stdlib"));
    const char *stem = ug_format_string(arena, METAL_CACHE "/%016llx",
                                        (unsigned long long)ug_hash(0, key, strlen(key)));
    const char *path = ug_format_string(arena, "%s.cpp", stem);
    job->library = ug_format_string(arena, "%s.so", stem);
    job->unfinished = ug_format_string(arena, "%s.%d", stem, (int)getpid());
    job->log = ug_format_string(arena, "%s.log", stem);
    if (ug_file_kind_of(job->library) == UG_REGULAR_FILE)
        return NULL;
    const char *failure = ug_write_file(path, (ug_bytes){source.data, source.size});
    if (failure)
        return failure;

    /* The library's few calls into libc and libm resolve to this program's. */
    /* clang-format off */
    const char *arguments[] = {
        METAL_COMPILER, "-std=c++17", "-O0", "-ftrapv", "-shared", "-fPIC", "-nostdinc", "-nostdlib",
        "-fdeclspec", "-fno-exceptions", "-flax-vector-conversions=none", "-ffp-contract=off",
        "-cl-single-precision-constant", "-Wno-unknown-attributes", "-Wl,-Bsymbolic",
        "-I", METAL_LIBRARY, path, "-o", job->unfinished, NULL};
    /* clang-format on */
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, job->log,
                                     O_WRONLY | O_CREAT | O_TRUNC, 0644);
    int error =
        posix_spawn(&job->process, arguments[0], &actions, NULL, (char **)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error ? "cannot start " METAL_COMPILER : NULL;
}

static const char *finish(ug_arena *arena, const compilation *job, metal_function **function) {
    int status = 0;
    if (job->process && (waitpid(job->process, &status, 0) < 0 || status != 0 ||
                         rename(job->unfinished, job->library) != 0))
        return ug_format_string(arena, "%s: %s", job->log, read_text(arena, job->log));
    void *library = dlopen(job->library, RTLD_NOW);
    *function = library ? (metal_function *)dlsym(library, "run") : NULL;
    return *function ? NULL : dlerror();
}

const char *metal_compile(ug_arena *arena, const metal_text texts[2],
                          metal_function *functions[2]) {
    compilation jobs[2] = {0};
    const char *failures[2] = {0};
    for (int i = 0; i < 2; i++)
        failures[i] = texts[i].code ? start(arena, &texts[i], &jobs[i]) : NULL;
    for (int i = 0; i < 2; i++) {
        functions[i] = NULL;
        if (texts[i].code && !failures[i])
            failures[i] = finish(arena, &jobs[i], &functions[i]);
    }
    return failures[0] ? failures[0] : failures[1];
}
