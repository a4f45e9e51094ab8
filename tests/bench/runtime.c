/* runtime PACK: times the runtime on a pack, and prints JSON. Each figure is the median of 15
 * rounds, in CPU time. */
#include "runtime/underglow.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { ROUNDS = 15, LOOKUPS = 100000, NAME_SIZE = 64 };

static char *bytes, *copy, (*names)[NAME_SIZE];
static size_t size;
static ug_pack pack;

static void require(bool holds, const char *what) {
    if (holds)
        return;
    fprintf(stderr, "could not %s\n", what);
    exit(1);
}

static void open_pack(void) {
    require(ug_pack_open(&pack, bytes, size) == UG_OK, "open the pack");
}

static void copy_pack(void) {
    void *(*volatile unremovable)(void *, const void *, size_t) = memcpy;
    unremovable(copy, bytes, size);
}

/* From the names of a material and a tier to its code, in an order that does not repeat. */
static void find_variants(void) {
    static const char *const tiers[] = {"low", "medium", "high"};
    static uint32_t random;
    for (int i = 0; i < LOOKUPS; i++) {
        random = random * 1664525 + 1013904223;
        ug_material material;
        ug_variant variant;
        ug_variant_desc desc = {.tier = tiers[(random >> 28) % 3], .target = UG_TARGET_SPIRV};
        ug_pack_find(&pack, names[(random >> 8) % pack.material_count], &material);
        require(ug_material_variant(&material, &desc, &variant) == UG_OK, "find a variant");
    }
}

static int by_value(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double seconds(void (*work)(void)) {
    double times[ROUNDS];
    for (int i = 0; i < ROUNDS; i++) {
        clock_t start = clock();
        work();
        times[i] = (double)(clock() - start) / CLOCKS_PER_SEC;
    }
    qsort(times, ROUNDS, sizeof *times, by_value);
    return times[ROUNDS / 2];
}

int main(int count, char **arguments) {
    FILE *file = count == 2 ? fopen(arguments[1], "rb") : NULL;
    require(file && fseek(file, 0, SEEK_END) == 0, "open the file");
    size = (size_t)ftell(file);
    rewind(file);
    bytes = malloc(size);
    copy = malloc(size);
    require(bytes && copy && fread(bytes, 1, size, file) == size, "read the file");
    fclose(file);

    double opening = seconds(open_pack), copying = seconds(copy_pack);
    names = calloc(pack.material_count, NAME_SIZE);
    require(names && pack.material_count, "list the materials");
    for (uint32_t i = 0; i < pack.material_count; i++) {
        ug_material material;
        ug_pack_material(&pack, i, &material);
        snprintf(names[i], NAME_SIZE, "%s", material.name);
    }
    printf("{\"bytes\": %zu, \"materials\": %u, \"open\": %g, \"copy\": %g, \"find\": %g}\n", size,
           pack.material_count, opening, copying, seconds(find_variants) / LOOKUPS);
    return 0;
}
