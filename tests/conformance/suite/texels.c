/* Reads of single texels, on the host and in the evaluator. Each pixel reads another place. */
#include "compiler/support/drafts.h"
#include "compiler/support/files.h"
#include "tests/conformance/suite/suite.h"

enum { WIDTH = 8, HEIGHT = 4, LAYERS = 3, MIPS = 4, FACES = 6 };

/* x and y count pixels from the bottom left. `corner` is where texels x - 1 and x meet, and rows
 * y - 1 and y. `way` is at the corner of four texels, or with `centred` in the first of them, of
 * face y % 6 of a cube: OpenGL 4.6, table 8.19, turned round. */
static const char prelude[] =
    "local x, y = int(mesh.uv.x * 32), int(mesh.uv.y * 32)\n"
    "local corner = vec2(x / 8, y / 4)\n"
    "local function way(centred)\n"
    "  local s, t = float(x % 3 - 1) / 2 - centred / 4, float(x // 3 % 3 - 1) / 2 - centred / 4\n"
    "  local faces = { vec3(1, -t, -s), vec3(-1, -t, s), vec3(s, 1, t), vec3(s, -1, -t),\n"
    "    vec3(s, -t, 1), vec3(-s, -t, -1) }\n"
    "  local found = faces[1]\n"
    "  for i = 2, 6 do found = where(equal(y % 6, i - 1), faces[i], found) end\n"
    "  return found\n"
    "end\n"
    "local function parted(read)\n"
    "  local both = branch(equal(x % 2, 0), function() return read(0) end,\n"
    "    function() return loop { max = 2, start = { last = read(0) * 0 },\n"
    "      step = function(_, i) return { last = read(float(i - 2)) } end }.last end)\n"
    "  return both\n"
    "end\n";

typedef struct place {
    int x, y, z, mip;
} place;

typedef double formula(int x, int y, int channel);

static int held(int value, int count) {
    return value < 0 ? 0 : value < count ? value : count - 1;
}

static int halved(int size, int mip) {
    return size >> mip ? size >> mip : 1;
}

static int number_of(place at, int channel) {
    return channel + 4 * (at.x + 8 * (at.y + 4 * (at.z + 12 * at.mip)));
}

static double depth_of(place at) {
    return noise("depth", (uint32_t)number_of(at, 0));
}

/* No float holds these words. */
static const uint32_t FIRST_WORD = 0x90000001;

static host_texture numbered(const ug_texture *texture) {
    ug_texture_kind kind = texture->kind;
    bool is_cube =
        kind == UG_TEXTURE_CUBE || kind == UG_TEXTURE_CUBE_SHADOW || kind == UG_TEXTURE_CUBE_ARRAY;
    bool is_shadow = kind >= UG_TEXTURE_SHADOW && kind <= UG_TEXTURE_CUBE_SHADOW;
    const int depths[] = {1, FACES, LAYERS, 4, 1, LAYERS, FACES, 2 * FACES};
    host_texture made = {is_cube ? HEIGHT : WIDTH, HEIGHT, depths[kind], is_cube ? 3 : MIPS, {0}};
    for (int mip = 0; mip < (int)made.mip_count; mip++) {
        int width = halved(made.width, mip), height = halved(HEIGHT, mip);
        int count = 4 * width * height * halved(made.depth, kind == UG_TEXTURE_3D ? mip : 0);
        float *values = UG_NEW(&memory, float, count);
        for (int i = 0; i < count; i++) {
            place at = {i / 4 % width, i / 4 / width % height, i / 4 / width / height, mip};
            values[i] = is_shadow ? (float)depth_of(at) : (float)number_of(at, i % 4);
            if (texture->type != UG_TEXEL_FLOAT)
                memcpy(values + i, &(uint32_t){FIRST_WORD + number_of(at, i % 4)}, sizeof(float));
        }
        made.mips[mip] = values;
    }
    return made;
}

static const char *write_source(const char *source) {
    const char *path =
        ug_format_string(&memory, SCRATCH_FOLDER "/%s/texels.lua", host_under_test.name);
    assert_null(ug_write_file(path, (ug_bytes){source, strlen(source)}));
    return path;
}

/* `value` is Lua for a vec4 or a float, from a texture `t` with these keys. */
static void expect_reads(const char *keys, const char *value, formula *expected) {
    const char *path = write_source(ug_format_string(
        &memory,
        "%slocal t = texture('t', { %s })\nlocal value = vec4(%s)\nreturn material { surface = {"
        "base_color = where(param.bool('last', false), value.yzw, value.xyz) } }",
        prelude, keys, value));
    ug_material material;
    ug_texture texture;
    assert_int_equal(ug_pack_material(build_pack(path, NULL), 0, &material), UG_OK);
    assert_int_equal(ug_material_texture(&material, 0, &texture), UG_OK);
    scene square = flat_scene(&material, make_square());
    set_texture(&square, "t", numbered(&texture));
    for (int last = 0; last < 2; last++) {
        SET(&square, "last", last);
        const picture images[] = {draw(&square), evaluate_file(path, &square)};
        for (uint32_t i = 0; i < 2 * SWATCH_COUNT; i++) {
            int x = i / 2 % SWATCH_SIDE, y = SWATCH_SIDE - 1 - i / 2 / SWATCH_SIDE;
            vector wanted = {expected(x, y, last), expected(x, y, last + 1),
                             expected(x, y, last + 2)};
            vector found = color_at(&images[i % 2], i / 2);
            if (!(difference(found, wanted) <= 1e-5))
                fail_msg("%s, %s: (%d, %d) is (%g, %g, %g), not (%g, %g, %g)", value,
                         i % 2 ? "evaluated" : "drawn", x, y, XYZ(found), XYZ(wanted));
        }
    }
}

/* ---- Fetches --------------------------------------------------------------------------------- */

#define FETCH_2D "t:fetch(ivec2(x % 16 - 4, y % 8 - 2), { lod = y // 8 + x // 16 * 4 - 2 })"
#define TEXEL_3D "ivec3(x % 16 - 4, y % 8 - 2, x % 7 - 1)"
#define LOD "y // 8 + x // 16 * 4 - 2"

static double fetched(int x, int y, int channel, int depth, bool is_solid) {
    int mip = held(y / 8 + x / 16 * 4 - 2, MIPS);
    return number_of((place){held(x % 16 - 4, halved(WIDTH, mip)),
                             held(y % 8 - 2, halved(HEIGHT, mip)),
                             held(x % 7 - 1, halved(depth, is_solid ? mip : 0)), mip},
                     channel);
}

static double fetched_flat(int x, int y, int channel) {
    return fetched(x, y, channel, 1, false);
}

static double fetched_layer(int x, int y, int channel) {
    return fetched(x, y, channel, LAYERS, false);
}

static double fetched_solid(int x, int y, int channel) {
    return fetched(x, y, channel, 4, true);
}

BEHAVIOUR(a_fetch_reads_the_nearest_texel_that_there_is) {
    expect_reads("space = 'linear'", FETCH_2D, fetched_flat);
    expect_reads("space = 'linear', kind = '3d'", "t:fetch(" TEXEL_3D ", { lod = " LOD " })",
                 fetched_solid);
    expect_reads("space = 'linear', kind = 'array'",
                 "glsl 'vec4 f(sampler2DArray t, ivec3 p, int lod) { return texelFetchOffset(t, p, "
                 "lod, ivec2(2, -1)); }'(t, " TEXEL_3D " - ivec3(2, -1, 0), " LOD ")",
                 fetched_layer);
}

BEHAVIOUR(texels_of_integers_keep_all_their_bits) {
    expect_reads("type = 'int'", FETCH_2D " + 0x6fffffff", fetched_flat);
    expect_reads("type = 'uint', kind = 'array'",
                 "t:fetch(" TEXEL_3D ", { lod = " LOD " }) - uint(0x90000001)", fetched_layer);
}

/* ---- Offsets and gathers --------------------------------------------------------------------- */

/* A texel near `corner`, which repeats. */
static place near(int x, int y, int z) {
    return (place){(x + 16) % WIDTH, (y + 16) % HEIGHT, z, 0};
}

static double moved(int x, int y, int channel) {
    return number_of(near(x - 7, y + 5, 0), channel);
}

static double moved_in_mip(int x, int y, int channel) {
    return number_of((place){(x + 3) % 4, (y + 1) % 2, x % LAYERS, 1}, channel);
}

BEHAVIOUR(an_offset_counts_texels_of_the_mip_that_is_read) {
    const char *sharp = "space = 'linear', filter = 'nearest'";
    expect_reads(sharp,
                 "branch(less(x, 9), function() return t:sample(corner + 1 / 16, { bias = -8, "
                 "offset = ivec2(-7, 5) }) end, function() return glsl 'vec4 f(sampler2D t, vec2 "
                 "p) { return textureOffset(t, p, ivec2(-7, 5), -9.0); }'(t, corner + 1 / 16) end)",
                 moved);
    expect_reads("space = 'linear', filter = 'nearest', kind = 'array'",
                 "t:sample(vec3(corner * 2 + 1 / 8, x % 3), { lod = 1, offset = ivec2(-1, 7) })",
                 moved_in_mip);
}

/* Vulkan's "Texel Gathering": i0 j1, i1 j1, i1 j0, i0 j0. */
static const int ACROSS[] = {0, 1, 1, 0}, DOWN[] = {1, 1, 0, 0};

static double gathered(int x, int y, int i) {
    return number_of(near(x - 1 + ACROSS[i] + 2, y - 1 + DOWN[i] - 3, 0), 2);
}

static place on_cube(int x, int y, int i, int layer) {
    return (place){x % 3 + ACROSS[i], x / 3 % 3 + DOWN[i], layer * FACES + y % FACES, 0};
}

static double gathered_on_cubes(int x, int y, int i) {
    return number_of(on_cube(x, y, i, y / 16), 3);
}

static double passes_in_layer(int x, int y, int i) {
    return 0.5 <= depth_of(near(x - 1 + ACROSS[i] + 2, y - 1 + DOWN[i] - 3, x % LAYERS));
}

static double passes_on_cube(int x, int y, int i) {
    return 0.5 <= depth_of(on_cube(x, y, i, 0));
}

#define CASCADES "kind = 'shadow_array', wrap = 'repeat'"

BEHAVIOUR(a_gather_has_one_order_of_texels) {
    expect_reads("space = 'linear', filter = 'nearest'",
                 "t:gather(corner, { channel = 'b', offset = ivec2(2, -3) })", gathered);
    expect_reads("space = 'linear', kind = 'cube_array'",
                 "glsl 'vec4 f(samplerCubeArray t, vec4 p) { return textureGather(t, p, 3); }'"
                 "(t, vec4(way(0), y // 16))",
                 gathered_on_cubes);
    expect_reads(CASCADES,
                 "t:gather(vec3(corner, x % 3), { compare = 0.5, offset = ivec2(2, -3) })",
                 passes_in_layer);
    expect_reads("kind = 'cube_shadow'", "t:gather(way(0), { compare = 0.5 })", passes_on_cube);
}

/* ---- Shadows and cube arrays ----------------------------------------------------------------- */

static double mean_of(formula *passes, int x, int y) {
    return (passes(x, y, 0) + passes(x, y, 1) + passes(x, y, 2) + passes(x, y, 3)) / 4;
}

static double lit_in_layer(int x, int y, int channel) {
    (void)channel;
    return mean_of(passes_in_layer, x, y);
}

static double lit_on_cube(int x, int y, int channel) {
    (void)channel;
    return mean_of(passes_on_cube, x, y);
}

BEHAVIOUR(shadows_of_each_kind_compare_texels_in_loops_and_branches) {
    expect_reads(CASCADES,
                 "parted(function(zero) return t:sample(vec3(corner + zero, x % 3), { compare = "
                 "0.5, offset = ivec2(2, -3) }) end)",
                 lit_in_layer);
    expect_reads("kind = 'cube_shadow'",
                 "parted(function(zero) return t:sample(way(zero), { compare = 0.5 }) end)",
                 lit_on_cube);
}

static double read_on_cubes(int x, int y, int channel) {
    const int size[] = {HEIGHT, HEIGHT, 2, 0};
    return number_of(on_cube(x, y, 3, held(y / 8, 2)), channel) + 1000 * size[channel];
}

BEHAVIOUR(a_cube_array_has_six_faces_of_texels_for_each_layer) {
    expect_reads("space = 'linear', kind = 'cube_array', filter = 'nearest'",
                 "t:sample(vec4(way(1), y // 8), { lod = 0 }) + 1000 * vec4(t:size(), 0)",
                 read_on_cubes);
}

/* ---- Indices --------------------------------------------------------------------------------- */

/* Each instance is moved, by its index alone, into its own half of the picture. */
BEHAVIOUR(vertices_and_instances_count_from_zero_and_can_choose_texels) {
    const char *path = write_source(
        "local t = texture('t', { type = 'int', default = ivec4(-7, 0, 0, 0) })\n"
        "local lift = term { name = 'lift', role = 'deform', forms = { { 'full', function(_, at)\n"
        "  return { position = at.position + vec3(0, 2 * instance.index, 0) } end } } }\n"
        "return material { deform = { lift {} }, surface = { base_color = vec3(per_vertex("
        "mesh.index // 4), instance.index, per_vertex(t:fetch(ivec2(mesh.index, 0)).x)) } }");
    ug_material material;
    assert_int_equal(ug_pack_material(build_pack(path, NULL), 0, &material), UG_OK);
    scene view = flat_scene(&material, make_swatches());
    view.height *= 2;
    view.view = product(scaling(VECTOR(1, 0.5, 1)), translation(VECTOR(0, -1, 0)));
    for (int i = 0; i < 2; i++)
        UG_PUSH(&memory, &view.instances, scaling(grey(1)));
    const picture images[] = {draw(&view), evaluate_file(path, &view)};
    for (uint32_t i = 0; i < 4 * SWATCH_COUNT; i++)
        expect_pixel(&images[i % 2], i / 2, VECTOR(i / 2 % SWATCH_COUNT, i / 2 < SWATCH_COUNT, -7),
                     0);
}

/* The rectangle is read between its first two texels, and at the centre of its last. */
BEHAVIOUR(old_glsl_picks_from_an_array_and_reads_a_rectangle_by_texels) {
    ug_material material;
    assert_int_equal(ug_pack_find(build_pack(FIXTURES "/effects/old.lua", NULL), "old", &material),
                     UG_OK);
    scene view = flat_scene(&material, make_square());
    static const float texels[16] = {1, 0, 0, 1, 5, 0, 0, 1, 2, 0, 0, 1, 7, 0, 0, 1};
    set_texture(&view, "sheet", (host_texture){2, 2, 1, 1, {texels}});
    set_texel(&view, "maps[0]", VECTOR(1, 0, 0));
    set_texel(&view, "maps[1]", VECTOR(2, 0, 0));
    set_texel(&view, "maps[2]", VECTOR(3, 0, 0));
    picture drawn = draw(&view);
    expect_pixel(&drawn, 0, VECTOR(23, 3, 7), 1e-3);
}

int test_texels(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_fetch_reads_the_nearest_texel_that_there_is),
        TEST(texels_of_integers_keep_all_their_bits),
        TEST(an_offset_counts_texels_of_the_mip_that_is_read),
        TEST(a_gather_has_one_order_of_texels),
        TEST(shadows_of_each_kind_compare_texels_in_loops_and_branches),
        TEST(old_glsl_picks_from_an_array_and_reads_a_rectangle_by_texels),
        TEST(a_cube_array_has_six_faces_of_texels_for_each_layer),
        TEST(vertices_and_instances_count_from_zero_and_can_choose_texels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
