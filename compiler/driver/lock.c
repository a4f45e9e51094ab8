#include "compiler/driver/lock.h"

#include <stdlib.h>
#include <string.h>

#include "compiler/support/cache.h"
#include "compiler/support/files.h"
#include "compiler/support/numbers.h"
#include "compiler/support/source.h"
#include "compiler/support/text.h"
#include "compiler/support/trail.h"

enum { LOCK_FORMAT = 2, SHELVES = 256 };

/* The lines from one `[material]` to the next. */
typedef struct section {
    const char *text;
    size_t size;
    uint32_t line;
} section;

typedef UG_ARRAY(section) sections;

typedef struct reader {
    ug_arena *arena;
    ug_source *file; /* For messages. It may have no text. */
    ug_diagnostics *diagnostics;
    bool mends; /* A merge conflict is no error. */
    ug_cache *cache;
    ug_buffer *shelves;
} reader;

const char *ug_lock_path(ug_arena *arena, const ug_unit *unit) {
    const ug_source *beside = unit->project ? unit->project : unit->source;
    return ug_path_join(arena, ug_path_folder(arena, beside->path), "underglow.lock");
}

ug_strings ug_term_names(ug_arena *arena, const ug_source_material *material) {
    ug_set seen = {.arena = arena};
    ug_strings names = {0};
    for (uint32_t s = 0; s < material->shadings.count; s++) {
        for (uint32_t i = 0; i < material->shadings.items[s].terms.count; i++) {
            const char *name = material->shadings.items[s].terms.items[i].name;
            if (ug_set_add(&seen, name, strlen(name)) == names.count)
                UG_PUSH(arena, &names, name);
        }
    }
    return names;
}

const char *ug_list_terms(ug_arena *arena, const ug_source_material *material) {
    ug_strings names = ug_term_names(arena, material);
    ug_buffer list = {.arena = arena};
    for (uint32_t i = 0; i < names.count; i++)
        ug_buffer_print(&list, "%s'%s'", i ? ", " : "", names.items[i]);
    return ug_buffer_text(&list);
}

/* ---- Reading -------------------------------------------------------------------------------- */

static const char *next_line(const char *at) {
    const char *next = ug_source_line(&(ug_source){.text = at}, 2);
    return next ? next : at + strlen(at);
}

/* A copy without the spaces around it; empty for a comment. */
static char *copy_line(ug_arena *arena, const char *at) {
    at += strspn(at, " \t");
    size_t length = *at == '#' ? 0 : strcspn(at, "\r\n");
    while (length && (at[length - 1] == ' ' || at[length - 1] == '\t'))
        length--;
    return ug_copy(arena, at, length);
}

static bool refuse_line(const reader *r, uint32_t line) {
    return ug_report(r->diagnostics, UG_ERROR, (ug_location){r->file, line},
                     "this is not a line of a lock file; mend it, or delete the file and run "
                     "'underglow fit'");
}

/* The character of which a line is a conflict marker, or 0. */
static char marker_of(const char *line) {
    const char mark[] = {*line, 0};
    return (char)(*line && strchr("<|=>", *line) && strspn(line, mark) >= 7 ? *line : 0);
}

/* The text with the lines of each conflict emptied, but for those that follow the marker `side`. */
static const char *one_side(const reader *r, char side) {
    ug_buffer text = {.arena = r->arena};
    char within = '>';
    for (const char *at = r->file->text; *at; at = next_line(at)) {
        within = (char)(marker_of(at) ? marker_of(at) : within);
        bool kept = !marker_of(at) && (within == '>' || within == side);
        ug_buffer_print(&text, "%.*s\n", kept ? (int)strcspn(at, "\r\n") : 0, at);
    }
    return ug_buffer_text(&text);
}

static bool split_text(const reader *r, const char *whole, sections *all) {
    uint32_t first = all->count;
    unsigned long format = 0;
    uint32_t line = 1;
    for (const char *at = whole; *at; at = next_line(at), line++) {
        if (at[strspn(at, " \t")] == '[' && format)
            UG_PUSH(r->arena, all, (section){at, 0, line});
        if (all->count > first) {
            all->items[all->count - 1].size += (size_t)(next_line(at) - at);
            continue;
        }
        const char *text = copy_line(r->arena, at);
        if (ug_starts_with(text, "format = "))
            format = strtoul(text + strlen("format = "), NULL, 10);
        else if (*text)
            return refuse_line(r, line);
        if (format > LOCK_FORMAT)
            return ug_report(r->diagnostics, UG_ERROR, (ug_location){r->file, line},
                             "the lock file has format %lu, which needs a newer Underglow", format);
    }
    return true;
}

static bool split_sections(reader *r, sections *all) {
    const char *path = r->file->path;
    const char *problem = ug_read_source(r->arena, path, (ug_bytes){0}, &r->file);
    if (problem)
        return ug_report(r->diagnostics, UG_ERROR, UG_FILE(path), "cannot read it: %s", problem);
    uint32_t line = 1;
    const char *at = r->file->text;
    for (; *at && !marker_of(at); at = next_line(at))
        line++;
    if (!*at)
        return split_text(r, r->file->text, all);
    if (r->mends)
        return split_text(r, one_side(r, '<'), all) && split_text(r, one_side(r, '='), all);
    return ug_report(r->diagnostics, UG_ERROR, (ug_location){r->file, line},
                     "the lock file has a merge conflict; to mend it, run 'underglow fit %s'",
                     ug_path_folder(r->arena, path));
}

static const char *material_of(ug_arena *arena, section of) {
    char *name = copy_line(arena, of.text) + 1;
    size_t length = strlen(name);
    if (!length || name[length - 1] != ']')
        return "";
    name[length - 1] = 0;
    return name;
}

/* `tier: term = form`. A tier and a form are single words. */
static bool read_form(char *text, ug_locked_form *form) {
    char *colon = strstr(text, ": ");
    char *last = strrchr(text, ' ');
    if (!colon || last < colon + strlen(": x =") || !ug_starts_with(last - 2, " = "))
        return false;
    *colon = last[-2] = 0;
    *form = (ug_locked_form){text, colon + 2, last + 1, form->line};
    return true;
}

/* `max_error.tier = loss` */
static bool read_loss(char *text, ug_locked_loss *loss) {
    const char *tier = ug_after(text, "max_error.");
    char *equals = strstr(text, " = ");
    if (!tier || !equals)
        return false;
    char *end = NULL;
    *equals = 0;
    *loss = (ug_locked_loss){tier, strtof(equals + 3, &end)};
    return !*end && isfinite(loss->most) && loss->most >= 0;
}

/* `precision.tier = half`. Returns the tier, or null. */
static const char *read_precision(char *text) {
    const char *tier = ug_after(text, "precision.");
    char *equals = strstr(text, " = ");
    if (!tier || !equals || strcmp(equals, " = half") != 0)
        return NULL;
    *equals = 0;
    return tier;
}

/* Of two limits for a tier, the tighter holds. */
static void add_loss(ug_arena *arena, ug_lock_entry *entry, ug_locked_loss loss) {
    for (uint32_t i = 0; i < entry->losses.count; i++) {
        if (strcmp(entry->losses.items[i].tier, loss.tier) == 0) {
            entry->losses.items[i].most = fminf(entry->losses.items[i].most, loss.most);
            return;
        }
    }
    UG_PUSH(arena, &entry->losses, loss);
}

static bool read_entry(const reader *r, section from, ug_lock_entry *entry) {
    *entry = (ug_lock_entry){material_of(r->arena, from), "", .line = from.line};
    if (!*entry->material)
        return refuse_line(r, from.line);
    uint32_t line = from.line + 1;
    for (const char *at = next_line(from.text); at < from.text + from.size;
         at = next_line(at), line++) {
        char *text = copy_line(r->arena, at);
        ug_locked_form form = {.line = line};
        ug_locked_loss loss;
        const char *half_tier = read_precision(text);
        if (half_tier)
            UG_PUSH(r->arena, &entry->half_tiers, half_tier);
        else if (ug_starts_with(text, "terms = "))
            entry->terms = text + strlen("terms = ");
        else if (read_form(text, &form))
            UG_PUSH(r->arena, &entry->forms, form);
        else if (read_loss(text, &loss))
            add_loss(r->arena, entry, loss);
        else if (*text)
            return refuse_line(r, line);
    }
    return true;
}

static const char *entry_text(ug_arena *arena, const ug_lock_entry *entry) {
    ug_buffer out = {.arena = arena};
    ug_buffer_print(&out, "\n[%s]\n", entry->material);
    if (*entry->terms)
        ug_buffer_print(&out, "terms = %s\n", entry->terms);
    for (uint32_t i = 0; i < entry->losses.count; i++)
        ug_buffer_print(&out, "max_error.%s = %g\n", entry->losses.items[i].tier,
                        entry->losses.items[i].most);
    for (uint32_t i = 0; i < entry->half_tiers.count; i++)
        ug_buffer_print(&out, "precision.%s = half\n", entry->half_tiers.items[i]);
    for (uint32_t i = 0; i < entry->forms.count; i++)
        ug_buffer_print(&out, "%s: %s = %s\n", entry->forms.items[i].tier,
                        entry->forms.items[i].term, entry->forms.items[i].form);
    return out.data;
}

/* Reads a section into an entry that is zero, or is of the same material. If the two differ,
 * neither was fitted to the merged source: the first one's forms serve until that is done. */
static bool merge_entry(const reader *r, section from, ug_lock_entry *entry) {
    ug_lock_entry next;
    if (!read_entry(r, from, &next))
        return false;
    if (!entry->material)
        *entry = next;
    else if (strcmp(entry_text(r->arena, entry), entry_text(r->arena, &next)) != 0)
        entry->terms = "";
    for (uint32_t i = 0; i < next.losses.count; i++)
        add_loss(r->arena, entry, next.losses.items[i]);
    return true;
}

bool ug_read_lock(ug_arena *arena, const char *path, ug_lock_entries *entries,
                  ug_diagnostics *diagnostics) {
    reader r = {arena, &(ug_source){.path = path}, diagnostics, .mends = true};
    sections all = {0};
    if (ug_file_kind_of(path) != UG_MISSING && !split_sections(&r, &all))
        return false;
    ug_set names = {.arena = arena};
    for (uint32_t i = 0; i < all.count; i++) {
        const char *name = material_of(arena, all.items[i]);
        uint32_t index = ug_set_add(&names, name, strlen(name));
        if (index == entries->count)
            UG_PUSH(arena, entries, (ug_lock_entry){0});
        if (!merge_entry(&r, all.items[i], &entries->items[index]))
            return false;
    }
    return true;
}

/* ---- Finding -------------------------------------------------------------------------------- */

static uint32_t shelf_of(const char *material) {
    return (uint32_t)(ug_hash(0, material, strlen(material)) % SHELVES);
}

static ug_bytes shelf_key(const reader *r, uint64_t stamp, uint32_t shelf) {
    const char *key = ug_format_string(r->arena, "lock %llx %u %d %s", (unsigned long long)stamp,
                                       shelf, r->mends, r->file->path);
    return (ug_bytes){key, strlen(key)};
}

/* Every file of a project needs a little of one large lock file. So its sections are sorted onto
 * shelves in the cache, each as its line and then its text, and a file reads one shelf. */
static bool find_shelf(reader *r, uint32_t wanted) {
    ug_buffer *shelves = r->shelves;
    uint64_t stamp = ug_file_stamp(r->file->path);
    ug_bytes known = ug_cache_find(r->cache, r->arena, shelf_key(r, stamp, wanted));
    if (known.data) {
        shelves[wanted] = (ug_buffer){.data = (char *)known.data, .size = known.size};
        return true;
    }
    sections all = {0};
    if (!split_sections(r, &all))
        return false;
    for (uint32_t i = 0; i < SHELVES; i++)
        shelves[i] =
            (ug_buffer){.arena = r->arena, .data = ug_alloc(r->arena, 1, 1), .capacity = 1};
    for (uint32_t i = 0; i < all.count; i++) {
        ug_buffer *shelf = &shelves[shelf_of(material_of(r->arena, all.items[i]))];
        ug_buffer_print(shelf, "%u %.*s%c", all.items[i].line, (int)all.items[i].size,
                        all.items[i].text, 0);
    }
    for (uint32_t i = 0; i < SHELVES; i++)
        ug_cache_store(r->cache, shelf_key(r, stamp, i),
                       (ug_bytes){shelves[i].data, shelves[i].size});
    return true;
}

static bool search_shelf(reader *r, const char *material, ug_lock_entry *entry) {
    *entry = (ug_lock_entry){0};
    if (!r->shelves && ug_file_kind_of(r->file->path) == UG_MISSING)
        return true;
    r->shelves = r->shelves ? r->shelves : UG_NEW(r->arena, ug_buffer, SHELVES);
    const ug_buffer *shelf = &r->shelves[shelf_of(material)];
    if (!shelf->data && !find_shelf(r, shelf_of(material)))
        return false;
    for (const char *at = shelf->data; at < shelf->data + shelf->size; at += strlen(at) + 1) {
        char *text = NULL;
        uint32_t line = (uint32_t)strtoul(at, &text, 10);
        const section found = {text, strlen(text), line};
        if (strcmp(material_of(r->arena, found), material) == 0 && !merge_entry(r, found, entry))
            return false;
    }
    return true;
}

/* The trail gets the entry alone, so that fitting one material leaves the others' results good. */
static bool find_entry(reader *r, const char *material, ug_lock_entry *entry) {
    ug_trail *trail = ug_follow_trail(NULL);
    bool found = search_shelf(r, material, entry);
    ug_follow_trail(trail);
    if (!trail)
        return found;
    const char *text = !found ? "refused" : entry->material ? entry_text(r->arena, entry) : "";
    ug_leave_mark((ug_mark){UG_ASKED_LOCK_ENTRY, r->file->path,
                            ug_format_string(r->arena, "%d%s", r->mends, material),
                            ug_digest_of(text, strlen(text))});
    return found;
}

void ug_mark_lock_entry(ug_arena *arena, ug_cache *cache, const ug_mark *asked) {
    reader r = {arena, &(ug_source){.path = asked->path}, &(ug_diagnostics){.arena = arena},
                .mends = *asked->detail == '1', .cache = cache};
    find_entry(&r, asked->detail + (*asked->detail != 0), &(ug_lock_entry){0});
}

bool ug_find_lock_entry(ug_arena *arena, const ug_unit *unit, ug_cache *cache, const char *material,
                        ug_lock_entry *entry, ug_diagnostics *diagnostics) {
    reader r = {arena, &(ug_source){.path = ug_lock_path(arena, unit)}, diagnostics, .mends = true,
                .cache = cache};
    return find_entry(&r, material, entry);
}

/* ---- Applying ------------------------------------------------------------------------------- */

typedef enum pinning { PIN_NONE, PIN_UNLESS_GAMEPLAY, PIN_ALL } pinning;

/* Whether any shading has the term in that form. */
static bool pin_form(const ug_source_material *material, uint32_t tier,
                     const ug_locked_form *locked, pinning which) {
    bool found = false;
    for (uint32_t s = 0; s < material->shadings.count; s++) {
        for (uint32_t i = 0; i < material->shadings.items[s].terms.count; i++) {
            ug_term *term = &material->shadings.items[s].terms.items[i];
            int form = strcmp(term->name, locked->term) == 0
                           ? ug_strings_find(&term->forms, locked->form)
                           : -1;
            found |= form >= 0;
            if (form >= 0 && term->pins[tier] == UG_UNPINNED &&
                which >= (term->gameplay ? PIN_ALL : PIN_UNLESS_GAMEPLAY))
                term->pins[tier] = (int8_t)form;
        }
    }
    return found;
}

/* Forms go by name, so the order of the terms does not matter. */
static const char *compare_terms(ug_arena *arena, const ug_source_material *material,
                                 const char *fitted) {
    const char *terms = ug_list_terms(arena, material);
    if (strcmp(terms, fitted) == 0)
        return NULL;
    if (!*fitted)
        return "it has not been fitted since a merge";
    const ug_strings names = ug_term_names(arena, material);
    for (uint32_t i = 0; i < names.count; i++)
        if (!strstr(fitted, ug_format_string(arena, "'%s'", names.items[i])))
            return ug_format_string(arena, "its term '%s' is new", names.items[i]);
    return strlen(terms) == strlen(fitted) ? NULL : "one of its terms is gone";
}

const char *ug_lock_mismatch(ug_arena *arena, const ug_unit *unit,
                             const ug_source_material *material, const ug_lock_entry *entry,
                             uint32_t *line) {
    *line = entry->line;
    const char *fault = compare_terms(arena, material, entry->terms);
    for (uint32_t i = 0; !fault && i < entry->losses.count; i++)
        if (ug_strings_find(&unit->tiers, entry->losses.items[i].tier) < 0)
            fault = ug_format_string(arena, "there is no tier '%s'", entry->losses.items[i].tier);
    for (uint32_t i = 0; !fault && i < entry->half_tiers.count; i++)
        if (ug_strings_find(&unit->tiers, entry->half_tiers.items[i]) < 0)
            fault = ug_format_string(arena, "there is no tier '%s'", entry->half_tiers.items[i]);
    for (uint32_t i = 0; !fault && i < entry->forms.count; i++) {
        const ug_locked_form *locked = &entry->forms.items[i];
        int tier = ug_strings_find(&unit->tiers, locked->tier);
        *line = locked->line;
        if (tier < 0)
            fault = ug_format_string(arena, "there is no tier '%s'", locked->tier);
        else if (!pin_form(material, (uint32_t)tier, locked, PIN_NONE))
            fault = ug_format_string(arena, "it has no term '%s' with a form '%s'", locked->term,
                                     locked->form);
    }
    return fault;
}

/* A new gameplay term may have taken a name that is locked, and must stay fair. */
static void apply_entry(const reader *r, const ug_unit *unit, ug_source_material *material,
                        const ug_lock_entry *entry) {
    uint32_t line;
    const char *fault = ug_lock_mismatch(r->arena, unit, material, entry, &line);
    if (fault && ug_current_trail()) /* The warning's line moves with the other entries. */
        ug_digest_file(r->cache, r->arena, r->file->path);
    if (fault)
        ug_report(r->diagnostics, UG_WARNING,
                  (ug_location){&(ug_source){.path = r->file->path}, line},
                  "this no longer matches material '%s': %s; run 'underglow fit %s'",
                  material->name, fault, unit->source->path);
    for (uint32_t i = 0; i < entry->forms.count; i++) {
        int tier = ug_strings_find(&unit->tiers, entry->forms.items[i].tier);
        if (tier >= 0)
            pin_form(material, (uint32_t)tier, &entry->forms.items[i],
                     fault ? PIN_UNLESS_GAMEPLAY : PIN_ALL);
    }
    for (uint32_t tier = 0; !material->states_precision && tier < unit->tiers.count; tier++)
        if (ug_strings_find(&entry->half_tiers, unit->tiers.items[tier]) >= 0)
            material->half_tiers |= 1U << tier;
}

bool ug_apply_lock(ug_arena *arena, const ug_unit *unit, ug_cache *cache,
                   ug_diagnostics *diagnostics) {
    reader r = {arena, &(ug_source){.path = ug_lock_path(arena, unit)}, diagnostics,
                .cache = cache};
    for (uint32_t m = 0; m < unit->materials.count; m++) {
        ug_source_material *material = &unit->materials.items[m];
        ug_lock_entry entry;
        if (!find_entry(&r, material->name, &entry))
            return false;
        if (entry.material && !material->written.count)
            apply_entry(&r, unit, material, &entry);
    }
    return true;
}

/* ---- Writing -------------------------------------------------------------------------------- */

void ug_code_lock_entries(ug_coder *coder, ug_lock_entries *entries) {
    UG_CODE_COUNT(coder, *entries);
    for (uint32_t e = 0; e < entries->count; e++) {
        ug_lock_entry *entry = &entries->items[e];
        ug_code_string(coder, &entry->material);
        ug_code_string(coder, &entry->terms);
        ug_code_strings(coder, &entry->half_tiers);
        UG_CODE_COUNT(coder, entry->forms);
        for (uint32_t i = 0; i < entry->forms.count; i++) {
            ug_code_string(coder, &entry->forms.items[i].tier);
            ug_code_string(coder, &entry->forms.items[i].term);
            ug_code_string(coder, &entry->forms.items[i].form);
        }
        UG_CODE_COUNT(coder, entry->losses);
        for (uint32_t i = 0; i < entry->losses.count; i++) {
            ug_code_string(coder, &entry->losses.items[i].tier);
            UG_CODE(coder, entry->losses.items[i].most);
        }
    }
}

static int compare_entries(const void *a, const void *b) {
    return strcmp(((const ug_lock_entry *)a)->material, ((const ug_lock_entry *)b)->material);
}

const char *ug_print_lock(ug_arena *arena, ug_lock_entries entries) {
    if (entries.count)
        qsort(entries.items, entries.count, sizeof *entries.items, compare_entries);
    ug_buffer body = {.arena = arena};
    int format = 1;
    for (uint32_t i = 0; i < entries.count; i++) {
        const ug_lock_entry *entry = &entries.items[i];
        format = entry->losses.count || entry->half_tiers.count ? 2 : format;
        if (!ug_is_empty_entry(entry))
            ug_buffer_print(&body, "%s", entry_text(arena, entry));
    }
    return ug_format_string(
        arena, "# The forms that 'underglow fit' chose. Commit this file.\nformat = %d\n%s", format,
        ug_buffer_text(&body));
}
