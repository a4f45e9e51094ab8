#include "compiler/build/record.h"

#include "compiler/build/loose.h"
#include "compiler/build/outputs.h"
#include "compiler/support/drafts.h"
#include "compiler/support/extensions.h"
#include "compiler/support/sealed.h"
#include "compiler/support/text.h"

/* Every later compiler reads an entry's first two fields, so they and this must stay as they are.
 */
static const ug_digest format = {"underglow record 1"};

typedef struct entry {
    const char *way; /* From the outputs to the input. "" for materials that it no longer has. */
    ug_strings materials;
    ug_digest subject, key;
    ug_bytes questions, result;
} entry;

static void code_owner(ug_coder *coder, entry *of) {
    ug_code_string(coder, &of->way);
    ug_code_strings(coder, &of->materials);
}

static void code_memo(ug_coder *coder, entry *of) {
    UG_CODE(coder, of->subject);
    UG_CODE(coder, of->key);
    ug_code_bytes(coder, &of->questions);
    ug_code_bytes(coder, &of->result);
}

/* Zero unless it is sound. */
static entry read_entry(ug_arena *arena, const char *path) {
    entry found = {0};
    ug_coder coder = ug_reader(arena, "", ug_read_sealed(arena, path, &format));
    code_owner(&coder, &found);
    for (uint32_t i = 0; i < found.materials.count; i++)
        coder.failed |= !found.materials.items[i];
    if (coder.failed || !found.way)
        return (entry){0};
    code_memo(&coder, &found);
    return coder.failed ? (entry){found.way, .materials = found.materials} : found;
}

/* A failure costs only time, and shows when the outputs are written. */
static void write_entry(ug_arena *arena, const char *path, entry of) {
    ug_coder coder = ug_writer(arena, "");
    code_owner(&coder, &of);
    code_memo(&coder, &of);
    ug_write_product(path, ug_seal(arena, &format, ug_written(&coder)));
}

ug_record ug_locate_record(ug_arena *arena, const char *output) {
    bool one_pack = ug_is_pack_path(output);
    const char *outputs = one_pack ? ug_path_folder(arena, output) : output;
    const char *folder = ug_path_join(arena, outputs, ".underglow-record");
    return (ug_record){
        outputs, one_pack ? ug_path_join(arena, folder, ug_path_name(output)) : folder, !one_pack};
}

static const char *name_for(ug_arena *arena, const char *text) {
    const ug_digest digest = ug_digest_of(text, strlen(text));
    return ug_digest_name(arena, &digest);
}

static const char *path_for(const ug_record *record, ug_arena *arena, const char *text) {
    return ug_path_join(arena, record->folder, name_for(arena, text));
}

ug_coder ug_open_entry(const ug_record *record, ug_batch_file *file) {
    ug_arena *arena = &file->result.arena;
    entry found = read_entry(
        arena, path_for(record, arena, ug_path_from(arena, record->outputs, file->path)));
    bool holds = found.result.size && ug_same_digest(&found.subject, &file->memo.subject);
    if (holds) {
        const ug_digest key = ug_retrace(&file->memo, arena, found.questions);
        holds = ug_same_digest(&key, &found.key);
    }
    return ug_reader(arena, file->home.base, holds ? found.result : (ug_bytes){0});
}

bool ug_write_entry(const ug_record *record, ug_batch_file *file, ug_bytes result) {
    ug_arena *arena = &file->result.arena;
    entry made = {.way = ug_path_from(arena, record->outputs, file->path)};
    ug_strings lost = {0};
    const char *path = path_for(record, arena, made.way);
    ug_set names = {.arena = arena};
    for (uint32_t i = 0; record->owns_packs && i < file->result.materials.count; i++) {
        const char *name = file->result.materials.items[i].name;
        ug_set_add(&names, name, strlen(name));
        UG_PUSH(arena, &made.materials, name);
    }
    /* A file that fails keeps its packs. */
    const ug_strings former =
        record->owns_packs ? read_entry(arena, path).materials : (ug_strings){0};
    ug_strings *keeper = file->failed ? &made.materials : &lost;
    for (uint32_t i = 0; i < former.count; i++)
        if (ug_set_insert(&names, former.items[i], strlen(former.items[i])))
            UG_PUSH(arena, keeper, former.items[i]);
    for (uint32_t i = 0; i < lost.count; i++) /* No way ends in a slash. */
        write_entry(arena, path_for(record, arena, ug_format_string(arena, "%s/", lost.items[i])),
                    (entry){"", .materials = {&lost.items[i], 1, 1}});
    if (result.data && !file->memo.trail.is_broken)
        made = (entry){made.way,
                       made.materials,
                       file->memo.subject,
                       ug_memo_key(&file->memo, arena),
                       ug_memo_questions(&file->memo, arena),
                       result};
    write_entry(arena, path, made);
    return lost.count > 0;
}

/* ---- Sweeping ------------------------------------------------------------------------------- */

typedef struct sweep {
    const ug_record *record;
    const ug_visits *visits;
    ug_arena *arena;
    ug_strings folders;   /* The ways to those that the user named, each with its slash. */
    ug_set live;          /* Materials of the entries that stay. */
    ug_strings lost, due; /* Materials of those that go, and their paths. */
} sweep;

/* As ug_path_from gives it for any file in the folder, without the file's name. */
static const char *way_into(ug_arena *arena, const char *from, const char *folder) {
    const char *way = ug_path_from(arena, from, ug_path_join(arena, folder, "x"));
    return ug_copy(arena, way, strlen(way) - 1);
}

static bool is_gone(const sweep *s, const char *way) {
    bool is_ours = !*way || !s->record->owns_packs;
    for (uint32_t i = 0; !is_ours && i < s->folders.count; i++) {
        const char *folder = s->folders.items[i];
        if (!ug_starts_with(way, folder) || ug_starts_with(way + strlen(folder), "../"))
            continue;
        /* A shader file that is still there has become part of a material. */
        is_ours = (s->visits->takes_shaders && ug_is_shader_path(way)) ||
                  ug_file_kind_of(ug_path_join(s->arena, s->record->outputs, way)) == UG_MISSING;
    }
    return is_ours;
}

static void sort_out(sweep *s, const char *path) {
    const entry found = read_entry(s->arena, path);
    bool goes = !found.way || is_gone(s, found.way);
    if (goes)
        UG_PUSH(s->arena, &s->due, path);
    for (uint32_t i = 0; i < found.materials.count; i++) {
        const char *name = found.materials.items[i];
        if (goes)
            UG_PUSH(s->arena, &s->lost, name);
        else
            ug_set_add(&s->live, name, strlen(name));
    }
}

static bool has(const ug_set *set, const char *name) {
    return ug_set_find(set, name, strlen(name)) >= 0;
}

static bool remove_outputs(sweep *s, ug_diagnostics *diagnostics) {
    ug_strings names;
    ug_set present = {.arena = s->arena};
    ug_list_folder(s->arena, s->record->outputs, &names);
    for (uint32_t i = 0; i < names.count; i++)
        ug_set_add(&present, names.items[i], strlen(names.items[i]));
    ug_set absent = {.arena =
                         s->arena}; /* Live materials with no pack of just their name, folded. */
    for (uint32_t i = 0; i < s->live.keys.count; i++) {
        const char *name = s->live.keys.items[i].data, *folded = ug_fold_case(s->arena, name);
        if (!has(&present, ug_format_string(s->arena, "%s.ugpack", name)))
            ug_set_add(&absent, folded, strlen(folded));
    }
    bool removed = true;
    for (uint32_t i = 0; i < s->lost.count; i++) {
        const char *name = s->lost.items[i];
        /* Where case is ignored, a material that was renamed by case alone has its old file. */
        if (!ug_is_safe_name(name) || has(&s->live, name) ||
            has(&absent, ug_fold_case(s->arena, name)))
            continue;
        const char *own = ug_path_join(s->arena, s->record->outputs, name);
        const char *pack = ug_format_string(s->arena, "%s.ugpack", own);
        const char *reason = ug_file_kind_of(pack) == UG_REGULAR_FILE ? ug_remove_file(pack) : NULL;
        if (reason)
            removed =
                ug_report(diagnostics, UG_ERROR, UG_FILE(pack), "cannot remove it: %s", reason);
        if (s->visits->is_loose &&
            ug_save_loose(own, &(ug_loose_files){.names.arena = s->arena}, diagnostics))
            ug_remove_folder(own);
    }
    return removed;
}

void ug_sweep_record(const ug_record *record, const ug_visits *visits,
                     ug_diagnostics *diagnostics) {
    ug_arena *arena = diagnostics->arena;
    sweep s = {record, visits, arena, .live.arena = arena};
    for (uint32_t i = 0; i < visits->paths->count; i++)
        if (ug_file_kind_of(visits->paths->items[i]) == UG_FOLDER)
            UG_PUSH(arena, &s.folders, way_into(arena, record->outputs, visits->paths->items[i]));
    if (record->owns_packs && !s.folders.count && !visits->lost_material)
        return;
    ug_set known = {.arena = arena};
    const char *folder = NULL, *way = NULL;
    for (uint32_t i = 0; i < visits->files.count; i++) {
        const char *path = visits->files.items[i], *own = ug_path_folder(arena, path);
        way = folder && strcmp(folder, own) == 0 ? way : way_into(arena, record->outputs, own);
        folder = own;
        const char *name =
            name_for(arena, ug_format_string(arena, "%s%s", way, ug_path_name(path)));
        ug_set_add(&known, name, strlen(name));
    }
    for (uint32_t i = 0; i < visits->materials.count; i++)
        ug_set_add(&s.live, visits->materials.items[i], strlen(visits->materials.items[i]));
    ug_strings names;
    ug_remove_drafts(arena, record->folder);
    ug_list_folder(arena, record->folder, &names);
    for (uint32_t i = 0; i < names.count; i++)
        if (ug_is_digest_name(names.items[i]) && !has(&known, names.items[i]))
            sort_out(&s, ug_path_join(arena, record->folder, names.items[i]));
    if (s.lost.count && !remove_outputs(&s, diagnostics))
        return;
    for (uint32_t i = 0; i < s.due.count; i++)
        ug_remove_file(s.due.items[i]);
}
