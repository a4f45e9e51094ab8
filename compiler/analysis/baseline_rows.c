/* What a baseline holds of a compiled material, and which of its terms grew. */
#include <string.h>

#include "compiler/analysis/baseline.h"
#include "compiler/pack/reflection.h"
#include "compiler/preview/subject.h"
#include "compiler/support/files.h"
#include "compiler/support/names.h"
#include "compiler/support/text.h"

enum { MOST_NAMED = 3 };

typedef struct builder {
    ug_arena *arena;
    ug_baseline_part part;
} builder;

/* Without its text. */
static ug_location keep_place(ug_arena *arena, ug_location where, ug_location otherwise) {
    if (!where.source)
        return otherwise;
    ug_source *source = UG_NEW(arena, ug_source, 1);
    source->path = ug_copy_string(arena, where.source->path);
    return (ug_location){source, where.line};
}

static void add_input(builder *made, const char *material, const char *kind, const char *name,
                      const char *type) {
    ug_arena *arena = made->arena;
    UG_PUSH(arena, &made->part.inputs,
            (ug_baseline_input){material, kind, ug_plain_text(arena, name), type});
}

/* A game fills a buffer by its bytes, so where each member lies is part of its type. */
static void add_buffer(builder *made, const char *name, const ug_declared_block *buffer) {
    ug_arena *arena = made->arena;
    for (uint32_t i = 0; i < buffer->block.member_count; i++) {
        const ug_member *member = &buffer->members[i];
        add_input(made, name, "parameter",
                  ug_format_string(arena, "%s.%s", buffer->block.name, member->name),
                  ug_format_string(arena, "%s[%u] at byte %u of %u", ug_type_names[member->type],
                                   member->count, member->offset, member->stride));
    }
}

static const char *const access_words[] = {"", " read-only", " write-only"};

/* A parameter is set by name. A member of `block`, unless that is null, is set by its bytes. */
static const char *describe_member(ug_arena *arena, const ug_member *member,
                                   const ug_block *block) {
    ug_buffer text = {.arena = arena};
    ug_buffer_print(&text, "%s%s", ug_type_names[member->type], member->is_unsized ? "[]" : "");
    if (member->count)
        ug_buffer_print(&text, "[%u]", member->count);
    ug_buffer_print(&text, "%s", member->row_major ? " by rows" : "");
    if (!block)
        return text.data;
    ug_buffer_print(&text, "%s%s at byte %u", access_words[block->access],
                    block->is_push_constant ? " pushed" : "", member->offset);
    if (member->stride)
        ug_buffer_print(&text, " with stride %u", member->stride);
    return text.data;
}

/* A game divides its work by it. */
static void add_workgroups(builder *made, const char *name, const ug_compiled *material) {
    ug_buffer sizes = {.arena = made->arena};
    for (uint32_t i = 0; i < material->variants.count; i++) {
        const uint32_t *size = material->variants.items[i].workgroup_size;
        const char *text = ug_format_string(made->arena, " %ux%ux%u ", size[0], size[1], size[2]);
        if (size[0] && !strstr(ug_buffer_text(&sizes), text))
            ug_buffer_print(&sizes, "%s", text + (sizes.size > 0));
    }
    if (sizes.size)
        add_input(made, name, "parameter", "gl_WorkGroupSize",
                  ug_copy(made->arena, sizes.data + 1, sizes.size - 2));
}

/* A hand-written shader's own blocks are filled by the game too. */
static void add_members(builder *made, const char *name, const ug_compiled *material) {
    ug_arena *arena = made->arena;
    for (uint32_t b = 0; b < material->blocks.count; b++) {
        const ug_declared_block *block = &material->blocks.items[b];
        bool has_parameters = material->defaults.size && b == material->parameter_block;
        if (ug_is_buffer(block) && !block->block.from_engine)
            add_buffer(made, name, block);
        if (!has_parameters && !ug_is_written(material))
            continue;
        for (uint32_t i = 0; i < block->block.member_count; i++) {
            const ug_member *member = &block->members[i];
            add_input(made, name, "parameter",
                      has_parameters
                          ? member->name
                          : ug_format_string(arena, "%s.%s", block->block.name, member->name),
                      describe_member(arena, member, has_parameters ? NULL : &block->block));
        }
    }
}

static void add_inputs(builder *made, const char *name, const ug_compiled *material) {
    ug_arena *arena = made->arena;
    add_members(made, name, material);
    add_workgroups(made, name, material);
    for (uint32_t i = 0; i < material->attributes.count; i++) {
        const ug_attribute *attribute = &material->attributes.items[i];
        if (attribute->is_parameter)
            add_input(made, name, "parameter", attribute->name,
                      ug_format_string(arena, "%s per instance", ug_type_names[attribute->type]));
    }
    for (uint32_t i = 0; i < material->textures.count; i++) {
        const ug_texture *texture = &material->textures.items[i].texture;
        const char *holds = texture->type != UG_TEXEL_FLOAT ? ug_texel_type_names[texture->type]
                                                            : ug_space_names[texture->space];
        if (texture->origin == UG_ORIGIN_MATERIAL)
            add_input(made, name, "texture", texture->name,
                      ug_format_string(arena, "%s %s%s", ug_texture_kind_names[texture->kind],
                                       texture->is_storage ? "storage" : holds,
                                       access_words[texture->access]));
    }
    for (uint32_t i = 0; i < material->options.count; i++)
        add_input(made, name, "option", material->options.items[i], "bool");
}

static void add_terms(ug_arena *arena, const ug_compiled *material,
                      const ug_compiled_variant *variant, ug_baseline_row *row) {
    const ug_shading *shading =
        material->source ? ug_find_shading(material->source, variant->options) : NULL;
    for (uint32_t i = 0; !row->is_written && i < variant->terms.count; i++) {
        ug_baseline_term term = {variant->terms.items[i], row->where};
        if (!term.cost.instructions && !term.cost.vertex_instructions)
            continue;
        term.cost.name = ug_plain_text(arena, term.cost.name);
        term.cost.form = ug_plain_text(arena, term.cost.form);
        if (shading && i < shading->terms.count)
            term.where = keep_place(arena, shading->terms.items[i].where, row->where);
        UG_PUSH(arena, &row->terms, term);
    }
}

ug_baseline_part ug_make_baseline_part(ug_arena *arena, const char *path,
                                       const ug_compiled_list *materials) {
    builder *made = &(builder){.arena = arena};
    const ug_location whole = keep_place(arena, UG_FILE(path), (ug_location){0});
    for (uint32_t i = 0; i < materials->count; i++) {
        const ug_compiled *material = &materials->items[i];
        const char *name = ug_plain_text(arena, material->name);
        const ug_location home = keep_place(arena, material->where, whole);
        UG_PUSH(arena, &made->part.materials, name);
        UG_PUSH(arena, &made->part.homes, home);
        add_inputs(made, name, material);
        const char *profile = material->profile ? ug_plain_text(arena, material->profile) : NULL;
        for (uint32_t v = 0; v < material->variants.count; v++) {
            const ug_compiled_variant *variant = &material->variants.items[v];
            ug_baseline_row row = {name,
                                   ug_plain_text(arena, ug_variant_stem(arena, material, variant)),
                                   .cost = variant->cost,
                                   .format = UG_BASELINE_FORMAT,
                                   .profile = profile,
                                   .unbounded = variant->unbounded,
                                   .is_written = ug_is_written(material),
                                   .where = home,
                                   .loop = keep_place(arena, variant->unbounded_where, home)};
            add_terms(arena, material, variant, &row);
            UG_PUSH(arena, &made->part.rows, row);
        }
    }
    return made->part;
}

static void code_row(ug_coder *coder, ug_baseline_row *row) {
    ug_code_string(coder, &row->material);
    ug_code_string(coder, &row->variant);
    ug_code_string(coder, &row->profile);
    UG_CODE(coder, row->cost);
    UG_CODE(coder, row->format);
    UG_CODE(coder, row->unbounded);
    UG_CODE(coder, row->is_written);
    ug_code_place(coder, &row->where);
    ug_code_place(coder, &row->loop);
    UG_CODE_COUNT(coder, row->terms);
    for (uint32_t i = 0; i < row->terms.count; i++) {
        ug_baseline_term *term = &row->terms.items[i];
        ug_code_string(coder, &term->cost.name);
        ug_code_string(coder, &term->cost.form);
        UG_CODE(coder, term->cost.instructions);
        UG_CODE(coder, term->cost.vertex_instructions);
        ug_code_place(coder, &term->where);
    }
}

void ug_code_baseline_part(ug_coder *coder, ug_baseline_part *part) {
    ug_code_strings(coder, &part->materials);
    UG_CODE_COUNT(coder, part->homes);
    for (uint32_t i = 0; i < part->homes.count; i++)
        ug_code_place(coder, &part->homes.items[i]);
    UG_CODE_COUNT(coder, part->rows);
    for (uint32_t i = 0; i < part->rows.count; i++)
        code_row(coder, &part->rows.items[i]);
    UG_CODE_COUNT(coder, part->inputs);
    for (uint32_t i = 0; i < part->inputs.count; i++) {
        ug_baseline_input *input = &part->inputs.items[i];
        ug_code_string(coder, &input->material);
        ug_code_string(coder, &input->kind);
        ug_code_string(coder, &input->name);
        ug_code_string(coder, &input->type);
    }
}

void ug_add_to_baseline(ug_baseline *baseline, ug_arena *scratch, const char *path,
                        ug_baseline_part part) {
    ug_arena *arena = baseline->files.arena = baseline->materials.arena = baseline->arena;
    ug_coder coder = ug_writer(scratch, "");
    ug_code_baseline_part(&coder, &part);
    coder = ug_read_back(arena, &coder);
    ug_code_baseline_part(&coder, &part);

    const char *file = ug_plain_text(
        scratch, ug_path_from(scratch, ug_path_folder(scratch, baseline->path), path));
    file = ug_copy_string(arena, file);
    ug_set_add(&baseline->files, file, strlen(file));
    for (uint32_t i = 0; i < part.materials.count; i++)
        if (ug_set_insert(&baseline->materials, part.materials.items[i],
                          strlen(part.materials.items[i])))
            UG_PUSH(arena, &baseline->homes, part.homes.items[i]);
    for (uint32_t i = 0; i < part.rows.count; i++) {
        part.rows.items[i].file = file;
        UG_PUSH(arena, &baseline->present, part.rows.items[i]);
    }
    for (uint32_t i = 0; i < part.inputs.count; i++)
        UG_PUSH(arena, &baseline->present_inputs, part.inputs.items[i]);
}

/* ---- Terms that grew ------------------------------------------------------------------------ */

static uint32_t share_of(const ug_term_cost *term, bool of_vertices) {
    return of_vertices ? term->vertex_instructions : term->instructions;
}

static ug_term_cost find_term(const ug_baseline_row *row, const char *name) {
    for (uint32_t i = 0; i < row->terms.count; i++)
        if (strcmp(row->terms.items[i].cost.name, name) == 0)
            return row->terms.items[i].cost;
    return (ug_term_cost){name, .form = ""};
}

static void name_term(ug_findings *findings, const ug_baseline_row *before,
                      const ug_baseline_term *term, bool of_vertices) {
    ug_arena *arena = findings->arena;
    const ug_term_cost *now = &term->cost;
    const ug_term_cost old = find_term(before, now->name);
    ug_buffer text = {.arena = arena};
    if (*now->form)
        ug_buffer_print(&text, "term '%s' (%s)", now->name, now->form);
    else
        ug_buffer_print(&text, "%s",
                        strcmp(now->name, "shared") == 0 ? "work that several terms need"
                                                         : "work outside any term");
    uint32_t count = share_of(now, of_vertices);
    ug_buffer_print(&text, " takes %u %sinstruction%s", count, of_vertices ? "vertex " : "",
                    count == 1 ? "" : "s");
    if (before->format > 1)
        ug_buffer_print(&text, ", up from %u", share_of(&old, of_vertices));
    if (*old.form && strcmp(old.form, now->form) != 0)
        ug_buffer_print(&text, " (%s)", old.form);
    ug_add_note(findings, term->where, "%s", text.data);
}

/* Returns whether any grew in that stage. */
static bool name_grown_in(ug_findings *findings, const ug_baseline_row *before,
                          const ug_baseline_row *now, bool of_vertices) {
    int64_t *growth = UG_NEW(findings->arena, int64_t, now->terms.count);
    for (uint32_t i = 0; i < now->terms.count; i++) {
        const ug_term_cost *term = &now->terms.items[i].cost;
        const ug_term_cost old = find_term(before, term->name);
        if (*term->form || before->format > 1)
            growth[i] = (int64_t)share_of(term, of_vertices) - share_of(&old, of_vertices);
    }
    for (int place = 0; place < MOST_NAMED; place++) {
        uint32_t most = 0;
        for (uint32_t i = 1; i < now->terms.count; i++)
            most = growth[i] > growth[most] ? i : most;
        if (!now->terms.count || growth[most] <= 0)
            return place > 0;
        name_term(findings, before, &now->terms.items[most], of_vertices);
        growth[most] = 0;
    }
    return true;
}

void ug_name_grown_terms(ug_findings *findings, const ug_baseline_row *before,
                         const ug_baseline_row *now, int metric) {
    bool of_vertices = strcmp(ug_metric_names[metric], "vertex_instructions") == 0;
    if (!name_grown_in(findings, before, now, of_vertices))
        name_grown_in(findings, before, now, !of_vertices);
}
