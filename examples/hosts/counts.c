/* Prints what each tier of each material in a pack costs, as count/budget where it has a budget. */
#include <underglow.h>

#include <stdio.h>
#include <stdlib.h>

static void *read_file(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    if (!file)
        return NULL;
    /* A folder opens, but its first read fails. */
    bool readable = fgetc(file) != EOF || !ferror(file);
    long length = readable && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    void *bytes = length >= 0 && fseek(file, 0, SEEK_SET) == 0 ? malloc((size_t)length + 1) : NULL;
    if (bytes)
        *size = fread(bytes, 1, (size_t)length, file);
    fclose(file);
    return bytes;
}

static void print_count(const char *metric, unsigned count, unsigned budget) {
    printf("  %s %u", metric, count);
    if (budget != UG_UNLIMITED)
        printf("/%u", budget);
}

static void print_tier(const ug_tier *tier) {
    printf("  %-8s", tier->name);
    if (tier->absent) {
        puts("  not drawn");
        return;
    }
    const ug_cost *cost = &tier->cost, *budget = &tier->budget;
    print_count("instructions", cost->instructions, budget->instructions);
    print_count("vertex_instructions", cost->vertex_instructions, budget->vertex_instructions);
    print_count("scalar_ops", cost->scalar_ops, budget->scalar_ops);
    print_count("samples", cost->samples, budget->samples);
    print_count("textures", cost->textures, budget->textures);
    print_count("varyings", cost->varyings, budget->varyings);
    putchar('\n');
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: counts FILE.ugpack\n", stderr);
        return 2;
    }
    size_t size = 0;
    void *bytes = read_file(argv[1], &size);
    if (!bytes) {
        perror(argv[1]);
        return 1;
    }

    ug_pack pack;
    ug_result result = ug_pack_open(&pack, bytes, size);
    if (result != UG_OK)
        fprintf(stderr, "%s: %s\n", argv[1], ug_result_text(result));

    ug_material material;
    ug_tier tier;
    for (uint32_t i = 0; ug_pack_material(&pack, i, &material) == UG_OK; i++) {
        puts(material.name);
        for (uint32_t j = 0; ug_material_tier(&material, j, &tier) == UG_OK; j++)
            print_tier(&tier);
    }
    free(bytes);
    return result == UG_OK ? 0 : 1;
}
