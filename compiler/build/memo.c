#include "compiler/build/memo.h"

#include "compiler/driver/lock.h"
#include "compiler/support/files.h"

static const char *with_slash(ug_arena *arena, const char *folder) {
    return ug_format_string(arena, "%s%s", folder, *ug_path_name(folder) ? "/" : "");
}

ug_home ug_find_home(ug_arena *arena, const char *path, const ug_compile_options *options) {
    const char *project = options->project ? options->project : ug_find_project(arena, path);
    const char *root = project ? project : path;
    const char *base = ug_copy(arena, root, (size_t)(ug_path_name(root) - root));
    const char *real = ug_real_path(arena, ug_path_folder(arena, root));
    return (ug_home){project, base, with_slash(arena, real ? real : "/")};
}

static void code_lone(ug_coder *coder, ug_lone_shader lone) {
    ug_code_string(coder, &lone.stage);
    ug_code_string(coder, &lone.entry);
    ug_code_strings(coder, &lone.defines);
    ug_code_paths(coder, &lone.folders);
    ug_code_strings(coder, &lone.budget);
    UG_CODE(coder, lone.max_iterations);
    UG_CODE(coder, lone.in_folders);
    ug_code_string(coder, &lone.name);
    ug_code_string(coder, &lone.vertex);
}

static void code_options(ug_coder *coder, ug_compile_options options) {
    uint32_t choices[] = {options.targets,   options.count_only,  options.for_reading,
                          options.validate,  options.unoptimized, options.goal,
                          options.preshader, options.unlocked,    options.print_ir,
                          options.views,     options.specimens,   options.pictures,
                          options.stand_in,  options.exports};
    UG_CODE(coder, choices);
    ug_code_strings(coder, &options.tiers);
    ug_code_string(coder, &options.bindings);
    ug_code_string(coder, &options.engine);
    ug_code_path(coder, &options.profile);
    ug_code_path(coder, &options.mesh);
    code_lone(coder, options.lone);
}

void ug_open_memo(ug_memo *memo, ug_arena *arena, const char *path, ug_home home,
                  const ug_compile_options *options, const char *purpose) {
    *memo =
        (ug_memo){path, home, options->cache, .trail = {home.base, .real_base = home.real_base}};
    ug_coder coder = ug_writer(arena, home.base);
    UG_CODE(&coder, ug_cache_lasting(options->cache)->compiler);
    ug_code_string(&coder, &purpose);
    code_options(&coder, *options);
    const char *roots[] = {path, home.project};
    for (size_t i = 0; i < UG_COUNT(roots) && roots[i]; i++) {
        ug_digest contents = ug_digest_file(options->cache, arena, roots[i]);
        ug_code_path(&coder, &roots[i]);
        UG_CODE(&coder, contents);
    }
    if (coder.holds_base)
        ug_code_string(&coder, &home.base);
    memo->subject = ug_digest_of(coder.out.data, coder.out.size);
}

void ug_begin_trail(ug_memo *memo, ug_arena *arena) {
    ug_clear_trail(&memo->trail);
    ug_follow_trail(&memo->trail);
    /* A compile would leave no mark for a project file that has just gone. */
    if (memo->home.project)
        ug_digest_file(memo->cache, arena, memo->home.project);
}

static void code_questions(ug_coder *coder, ug_marks *marks) {
    UG_CODE_COUNT(coder, *marks);
    for (uint32_t i = 0; i < marks->count; i++) {
        UG_CODE(coder, marks->items[i].question);
        ug_code_path(coder, &marks->items[i].path);
        ug_code_string(coder, &marks->items[i].detail);
    }
}

ug_bytes ug_memo_questions(const ug_memo *memo, ug_arena *arena) {
    ug_marks marks = ug_list_marks(arena, &memo->trail);
    ug_coder coder = ug_writer(arena, memo->home.base);
    code_questions(&coder, &marks);
    return ug_written(&coder);
}

ug_digest ug_memo_key(const ug_memo *memo, ug_arena *arena) {
    ug_marks marks = ug_list_marks(arena, &memo->trail);
    ug_coder coder = ug_writer(arena, memo->home.base);
    ug_digest subject = memo->subject;
    UG_CODE(&coder, subject);
    code_questions(&coder, &marks);
    for (uint32_t i = 0; i < marks.count; i++)
        UG_CODE(&coder, marks.items[i].answer);
    return ug_digest_of(coder.out.data, coder.out.size);
}

static void ask(const ug_memo *memo, ug_arena *arena, const ug_mark *asked) {
    switch (asked->question) {
    case UG_ASKED_CONTENTS: ug_digest_file(memo->cache, arena, asked->path); break;
    case UG_ASKED_KIND: ug_file_kind_of(asked->path); break;
    case UG_ASKED_REAL_PATH: ug_real_path(arena, asked->path); break;
    case UG_ASKED_LOCK_ENTRY: ug_mark_lock_entry(arena, memo->cache, asked); break;
    default: ug_mark_answer(UG_ASKED_BASE, "", memo->home.base); break;
    }
}

ug_digest ug_retrace(ug_memo *memo, ug_arena *arena, ug_bytes questions) {
    ug_marks marks = {0};
    ug_coder coder = ug_reader(arena, memo->home.base, questions);
    code_questions(&coder, &marks);
    ug_begin_trail(memo, arena);
    for (uint32_t i = 0; i < marks.count && !coder.failed; i++)
        if (marks.items[i].path && marks.items[i].detail)
            ask(memo, arena, &marks.items[i]);
    ug_follow_trail(NULL);
    return ug_memo_key(memo, arena);
}

static void code_engine(ug_coder *coder, ug_compiled *material) {
    ug_engine engine = material->engine ? *material->engine : (ug_engine){0};
    ug_code_string(coder, &engine.name);
    ug_code_string(coder, &engine.adds);
    if (coder->reads && engine.name)
        material->engine = ug_copy(coder->arena, &engine, sizeof engine);
}

void ug_code_result(ug_coder *coder, ug_compile_result *result) {
    ug_code_diagnostics(coder, &result->diagnostics);
    ug_code_paths(coder, &result->dependencies);
    ug_code_path(coder, &result->lock);
    UG_CODE_COUNT(coder, result->materials);
    for (uint32_t i = 0; i < result->materials.count; i++) {
        ug_code_string(coder, &result->materials.items[i].name);
        ug_code_place(coder, &result->materials.items[i].where);
        code_engine(coder, &result->materials.items[i]);
    }
}

ug_bytes ug_finish_result(ug_memo *memo, const ug_coder *coder) {
    ug_trail *outer = ug_follow_trail(&memo->trail);
    if (coder->holds_base)
        ug_mark_answer(UG_ASKED_BASE, "", memo->home.base);
    ug_follow_trail(outer);
    return ug_written(coder);
}
