#!/usr/bin/env bash
# Each rule of the lint, on a material that breaks it and on one that does not.
# shellcheck disable=SC2016 # What is in single quotes is for jq, or is a name to keep as text.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

# paint FILE COLOUR [SIZE]: an 8-bit image that holds a function of u and v as it is.
paint() {
    echo "local u, v = mesh.uv.x, mesh.uv.y return material { surface = { base_color = $2 } }" >_paint.lua
    expect 0 bake color _paint.lua -o "$1" --size "${3:-64}" --space linear
}

# lit SURFACE [KEYS] [LIGHTING]: m.lua, with the surface on line 5 and the keys on line 6.
lit() {
    cat >m.lua <<LUA
local function image(name, space, wrap)
  return texture(name, { space = space, file = name .. ".png", wrap = wrap })
end
return material {
  surface = { $1 },
  ${2:-}
  lighting = { ${3:-"light.lambert {}"} },
}
LUA
}

# finds RULE LINE TEXT: that is all that is found, and the exit status follows its level.
finds() {
    local errors=" albedo metallic color_space normal_length normal_green "
    expect "$([[ $errors == *" $1 "* ]] && echo 3 || echo 0)" check m.lua --format json
    json --arg rule "$1" --argjson line "$2" '[.findings[] | [.rule, .line]] == [[$rule, $line]]'
    says "^m.lua:$2: (error|warning): material 'm' .*$3.* \[$1\]$"
    says "^m.lua:$2: note: .+; or if it is meant, set lint = \{ $1 = \"off\" \}$"
}

passes() {
    expect 0 check "${1:-m.lua}" --format json
    json '.findings == []'
}

test_albedo_keeps_to_what_real_surfaces_have() {
    lit 'base_color = srgb8(29, 29, 29)' && finds albedo 5 'darker than charcoal: .* 29, 29, 29'
    lit 'base_color = srgb8(30, 0, 0)' && passes
    lit 'base_color = srgb8(241, 241, 241)' && finds albedo 5 'lighter than snow'
    lit 'base_color = srgb8(240, 240, 240)' && passes
    lit 'base_color = "#ff0000"' && finds albedo 5 'lighter than snow'
    lit 'base_color = srgb8(174, 90, 90), metallic = 1' && finds albedo 5 'too dark for a metal'
    lit 'base_color = srgb8(255, 255, 255), metallic = 1' && passes
    lit 'base_color = 1, alpha = 0.2' 'blend = "alpha",' && passes
    lit 'base_color = 0' '' false && passes
}

test_albedo_follows_the_defaults_of_parameters_and_options() {
    lit 'base_color = param.color("c", "#050505")' && finds albedo 5 '5, 5, 5'
    lit 'base_color = param.color("c", "#050505")' 'defaults = { c = "#808080" },' && passes
    lit 'base_color = option("burnt") and 0 or 0.5, emissive = option("hot") and 1 or 0'
    finds albedo 5 '0, 0, 0'
}

test_albedo_gives_the_share_of_the_texels_that_are_seen() {
    paint a.png 'step(0.25, u) * 0.5'
    lit 'base_color = image("a", "srgb"):sample().rgb' && finds albedo 5 'on 25% of its texels'
    lit 'base_color = image("a", "srgb"):sample().rgb, alpha = mesh.uv.x' 'alpha_cutoff = 0.25,'
    passes
    # Every other column is black, which neither a mip nor a regular pick would show.
    paint a.png 'floor(u * 512) % 2 * 0.5' 512
    lit 'base_color = image("a", "srgb"):sample().rgb' && finds albedo 5 'on (49|50|51)% of'
}

test_what_only_the_engine_knows_passes() {
    lit 'base_color = texture("a", { space = "srgb" }):sample().rgb' && passes
    lit 'base_color = mesh.color.rgb, metallic = 0.5 * mesh.color.a' && passes
}

test_metallic_is_0_or_1_outside_a_transition() {
    local unread='lint = { unused = "off" },' # Lambert's law does not read it.
    lit 'base_color = 0.6, metallic = 0.5' && finds metallic 5 'metallic is 0.50'
    lit 'base_color = 0.6, metallic = 0.8' && passes
    lit 'base_color = 0.6, metallic = blend.linear(0, 1, param.float("mask", 0.3))' "$unread"
    finds metallic 5 'is 0.30'
    lit 'base_color = 0.6, metallic = blend.linear(0, 1, mesh.uv.x)' && passes
    lit 'base_color = 0.6, metallic = blend.linear(0.5, 1, mesh.uv.x)' && finds metallic 5 'is 0.50'
    lit 'base_color = 0.6, metallic = image("a", "linear"):sample().r' "$unread"
    paint a.png 'step(0.5, u) * 0.4' && finds metallic 5 'on 50% of its texels: metallic is 0.40'
    paint a.png 'smoothstep(0.44, 0.56, u)' && passes
}

# The lint's square is flat, so on it these masks are even: a quarter of the metal is dirt.
test_masks_of_slope_and_curvature_count_as_varying() {
    echo 'return material { lighting = { light.pbr {} }, surface = fx.dirt {
      surface = { base_color = 0.6, metallic = 1 }, amount = 0.65 } }' >m.lua && passes
    lit 'roughness = 0.5 + 0.2 * fx.curvature {}' '' 'light.pbr {}' && passes
}

test_data_is_linear_and_colour_is_srgb() {
    local key colors='texture("a", { space = "srgb" })'
    for key in roughness metallic occlusion; do
        lit "$key = $colors:sample().g" 'lint = { uniform_roughness = "off" },' 'light.pbr {}, light.ambient {}'
        finds color_space 5 "its $key from the sRGB texture 'a'"
    done
    lit "normal = map.normal { texture = $colors }" && finds color_space 5 'its normal from'
    lit "roughness = $colors:sample().a" '' 'light.pbr {}' && passes
    paint a.png 'vec3(0.5, 0.4, 0.5)'
    lit 'base_color = image("a", "linear"):sample().rgb' && finds color_space 2 'linear 8-bit'
    lit 'base_color = image("a", "srgb"):sample().rgb' && passes
    lit 'base_color = mix("#806040", 0.5, image("a", "linear"):sample().rgb)' && passes
    lit 'base_color = 0.5 * image("a", "linear"):sample().g' && passes
    lit 'base_color = color.recolor(image("a", "linear"):sample(), "#808080")' && passes
    expect 0 bake color _paint.lua -o a.png --size 4 --space linear --bits 16
    lit 'base_color = image("a", "linear"):sample().rgb' && passes
}

# sides TABLE: a surface that a branch gives whole. looped START STEP: one that a loop does.
sides() {
    echo "local colors = texture('a', { space = 'srgb' })
    return material { lighting = { light.pbr {} }, lint = { uniform_roughness = 'off' },
      surface = branch(less(mesh.uv.x, 0.5), function() return { $1 } end,
        function() return { base_color = 0.5, roughness = 0.5, metallic = 0 } end) }" >m.lua
}

looped() {
    echo "local colors = texture('a', { space = 'srgb' })
    local last = loop { max = 3, start = { $1 }, step = function(s) return { $2 } end }
    return material { lighting = { light.pbr {} },
      surface = { base_color = last.color.rgb, roughness = last.rough } }" >m.lua
}

test_each_result_of_a_loop_or_a_branch_is_judged_by_itself() {
    sides 'base_color = colors:sample().rgb, roughness = 0.3, metallic = 0' && passes
    sides 'base_color = 0.6, roughness = colors:sample().g, metallic = 0'
    finds color_space 1 'its roughness from'
    sides 'base_color = colors:sample().rgb, roughness = 0.3, metallic = 0.5'
    finds metallic 3 'on 50% of its texels: metallic is 0.50'
    looped 'color = colors:sample(), rough = 1' 'rough = s.rough * s.color.a, color = s.color * 0.9'
    passes
    looped 'color = colors:sample(), rough = 1, late = 1' 'rough = s.late, late = s.color.g'
    finds color_space 1 'its roughness from'
}

test_cover_is_judged_apart_from_the_other_results_of_a_branch() {
    echo 'local most = by_tier { low = 0.5, high = 1 }
    local sides = branch(less(mesh.uv.x, 0.5), function() return { base_color = most, alpha = 1 } end,
      function() return { base_color = 1, alpha = mesh.uv.y } end)
    return material { cosmetic = true, blend = "alpha", surface = sides }' >m.lua && passes
    sed -i 's/alpha = 1/alpha = most/' m.lua && finds tier_sight 1 'blocks sight differently'
}

# bumps GREEN LENGTH: the normals of the height sin(x) sin(y) / 2, with y up if GREEN is 1.
bumps() {
    local x='u * 4 * math.pi' y='-v * 4 * math.pi'
    paint n.png "0.5 + $2 / 2 * normalize(vec3(-cos($x) * sin($y), -sin($x) * cos($y) * $1, 2))"
}

test_normal_maps_are_of_unit_length() {
    lit 'normal = map.normal { texture = image("n", "normal") }'
    bumps 1 1 && passes
    bumps 1 'mix(0.7, 1, step(0.25, u))' && finds normal_length 2 'on 25% of its texels'
    lit 'normal = map.tangent_to_world(vec3(image("n", "normal"):sample().xy * 2 - 1, 1))' && passes
}

test_a_normal_map_may_have_two_channels() {
    local slopes='vec3(0.5 + 0.3 * cos(u * 2 * math.pi) * sin(v * 2 * math.pi),
        0.5 - 0.3 * sin(u * 2 * math.pi) * cos(v * 2 * math.pi), 0)'
    local two='texture("n", { space = "normal", channels = 2, file = "n.png" })'
    lit "normal = map.normal { texture = $two }"
    paint n.png "$slopes" && passes
    lit "normal = map.normal { texture = $two, green = 'down' }" && finds normal_green 5 'green down'
    paint n.png 'vec3(mix(1, vec2(0.5), step(0.25, u)), 0)' && finds normal_length 5 'on 25% of'
    lit 'normal = map.normal { texture = image("n", "normal") }'
    finds normal_length 2 'on 25% of'
    says 'declare it with channels = 2'
}

test_normal_maps_are_read_with_their_own_green() {
    local term
    for term in normal detail_normal triplanar_normal; do
        lit "normal = map.$term { texture = image('n', 'normal') }"
        bumps 1 1 && passes
        bumps -1 1 && finds normal_green 2 'with green up, but its slopes show that green is down'
        lit "normal = map.$term { texture = image('n', 'normal'), green = 'down' }" && passes
        bumps 1 1 && finds normal_green 2 'with green down'
    done
    # Ridges look right either way.
    paint n.png '0.5 + normalize(vec3(0, sin(v * 4 * math.pi), 2)) / 2' && passes
}

test_a_file_that_cannot_be_read_is_named() {
    lit 'base_color = image("a", "srgb"):sample().rgb' && finds texture_file 2 "cannot read 'a.png'"
    echo 'not an image' >a.png && finds texture_file 2 "cannot read 'a.png'"
    paint a.png 0.5 && passes
}

test_a_class_limits_the_size_of_textures() {
    echo 'return project { classes = { small = { lint = { max_texture_size = 32 } } } }' >underglow.lua
    lit 'base_color = image("a", "srgb"):sample().rgb' 'class = "small",'
    paint a.png 0.5 8x33 && finds texture_size 2 '8 by 33 texels, over its limit of 32'
    lit 'base_color = image("a", "srgb"):sample().rgb' && passes
    lit 'base_color = image("a", "srgb"):sample().rgb' 'class = "small",'
    paint a.png 0.5 32 && passes
}

# Lambert's law reflects the albedo. Half-lambert reflects 2 (1 - 1/8) 2/3 = 7/6 of it.
test_a_surface_reflects_no_more_than_it_receives() {
    lit 'base_color = 0.7' '' 'light.lambert {}, light.lambert {}' && finds energy 7 '1.40 times'
    lit 'base_color = 0.6' '' 'light.lambert {}, light.half_lambert {}' && finds energy 7 '1.30 times'
    lit 'base_color = 0.5, emissive = 4' '' 'light.lambert {}, light.lambert {}' && passes
    local mirror='base_color = 1, metallic = 1, roughness = 0.1' plain='lint = { uniform_roughness = false },'
    lit "$mirror" "$plain" 'light.pbr {}' && passes
    lit "$mirror" "$plain" 'light.pbr {}, light.specular {}' && finds energy 7 '(1.99|2.0[01]) times'
}

test_roughness_varies_broadly_and_finely() {
    lit 'roughness = 0.3' '' 'light.pbr {}' && finds uniform_roughness 5 '0.30 everywhere'
    lit 'roughness = 0.3' && passes
    lit 'roughness = image("a", "linear"):sample().r' '' 'light.pbr {}'
    paint a.png 0.4 && finds uniform_roughness 5 '0.40 everywhere'
    paint a.png '0.4 + 0.1 * sin(u * 100)' && passes
    paint a.png '0.2 + 0.5 * u' && finds fine_detail 5 'no fine variation'
    bumps 1 1
    lit 'roughness = image("a", "linear"):sample().r,
      normal = map.detail_normal { texture = image("n", "normal") }' '' 'light.pbr {}' && passes
}

test_a_texture_that_tiles_has_edges_that_meet() {
    paint a.png '0.3 + 0.4 * v'
    lit 'base_color = image("a", "srgb"):sample(mesh.uv * 2).rgb'
    finds tiling_seam 2 'top and bottom edges differ on 100%'
    lit 'base_color = image("a", "srgb", "repeat"):sample().rgb' && finds tiling_seam 2 'top and'
    lit 'base_color = image("a", "srgb"):sample().rgb' && passes
    lit 'base_color = image("a", "srgb"):sample(mesh.uv * vec2(2, 1)).rgb' && passes
    lit 'base_color = image("a", "srgb", "mirror"):sample(mesh.uv * 2).rgb' && passes
    paint a.png '0.3 + 0.4 * step(0.5, v)'
    lit 'base_color = image("a", "srgb", "repeat"):sample().rgb' && passes
}

test_a_colour_has_one_tint() {
    local paint='texture("a", { space = "srgb" }):sample().rgb'
    lit "base_color = color.tint(color.tint($paint, '#fff0e0'), '#e0f0ff')"
    finds double_tint 5 'more than once'
    lit "base_color = $paint * (param.color('b', '#fff0e0') * param.color('c', '#e0f0ff'))"
    finds double_tint 5 'more than once'
    lit "base_color = color.tint(color.tint(param.color('b', '#806040'), '#fff0e0'), '#e0f0ff')"
    finds double_tint 5 'more than once'
    lit "base_color = color.tint($paint * 0.5, '#fff0e0') * param.color('c', '#ffffff')" && passes
    lit "base_color = mix($paint * '#fff0e0', $paint * '#e0f0ff', mesh.uv.x)" && passes
    lit "base_color = mix('#806040', '#406080', mesh.uv.x) * '#fff0e0'" && passes
}

test_a_raw_tint_keeps_what_was_painted() {
    local paint='base_color = image("a", "srgb"):sample().rgb'
    paint a.png 'vec3(0.5 + 0.4 * step(0.75, u), 0.3, 0.2)'
    lit "$paint * '#80ff00'" && finds raw_tint 5 'erases its blue'
    lit "$paint * rgb(1.5, 1, 1)" 'lint = { albedo = "off" },' && finds raw_tint 5 'clips on 25%'
    lit "$paint * '#ff8060'" && finds raw_tint 5 'repeats its own hue'
    lit "$paint * '#c0e0ff'" && passes
    lit "base_color = color.tint(image('a', 'srgb'):sample().rgb * 0.2, '#ff8060')" && passes
}

test_materials_do_not_repeat_a_tint() {
    paint a.png 0.5
    lit 'base_color = color.tint(image("a", "srgb"):sample().rgb, "#fff0e0")'
    mkdir other && sed 's|name .. ".png"|"../a.png"|' m.lua >other/n.lua
    expect 0 check . --format json
    json '[.findings[] | [.rule, .material, .line, .notes[0].line]] == [["repeated_tint", "n", 5, 5]]'
    says "the same tint as material 'm'"
    sed -i 's/#fff0e0/#e0f0ff/' other/n.lua && passes .
}

test_shadows_fall_on_every_tier_but_in_first_person() {
    local some='light.lambert { source = light.shadow { from = "high" } }'
    lit '' '' "$some" && finds tier_shadows 7 "on tier 'high' but not on 'medium'"
    lit '' '' 'light.lambert { source = light.shadow { form = { low = "blob" } } }' && passes
    lit 'base_color = by_tier { low = 0.5, medium = 0.5 * scene.shadow:sample(mesh.uv, { compare = 0 }) }'
    finds tier_shadows 5 "not on 'low'"
    echo 'return project { classes = { hands = { lint = { first_person = true } } } }' >underglow.lua
    lit '' 'class = "hands",' "$some" && passes
}

test_sight_is_blocked_alike_on_every_tier() {
    local thinner='alpha = by_tier { low = 0.2, high = 0.9 }'
    lit '' 'cosmetic = true, from = "high",' && finds tier_sight 4 "absent on 'medium'"
    lit '' 'cosmetic = true, from = "high", blend = "additive",' && passes
    lit '' 'cosmetic = true, from = "high", lint = { first_person = true },' && passes
    lit "$thinner" 'cosmetic = true, blend = "alpha",' && finds tier_sight 5 "'low' and 'high'"
    lit 'alpha = mesh.uv.x * by_tier { low = 0.6, high = 0.9 }' 'cosmetic = true, alpha_cutoff = 0.5,'
    finds tier_sight 5 "'low' and 'high'"
    lit 'base_color = by_tier { low = 0.2, high = 0.3 }' 'cosmetic = true, blend = "alpha",' && passes
    lit '' '' 'light.lambert {}, light.fog { from = "medium" }' && finds tier_sight 7 'fog'
    lit '' '' 'light.lambert {}, light.fog {}' && passes
}

test_a_lower_tier_costs_no_more() {
    local waves='sin(sin(mesh.uv.xyx))'
    lit "emissive = by_tier { low = $waves, medium = 0 }" && finds tier_cost 4 "'low' than on 'medium'"
    lit "emissive = by_tier { low = 0, medium = $waves }" && passes
}

test_what_is_declared_is_read() {
    lit 'base_color = 0.5, emissive = 0 * param.float("p", 1)' && finds unused 5 "parameter 'p'"
    lit 'emissive = texture("t", { space = "srgb" }).default.rgb' && finds unused 5 "texture 't'"
    lit 'emissive = by_tier { low = 0, high = param.float("p", 1) }' && passes
}

test_names_follow_the_pattern() {
    echo 'return project { lint = { name_pattern = "^M_%u" } }' >underglow.lua
    lit '' && finds name 4 "does not match '\^M_%u'"
    lit '' 'name = "M_Stone",' && passes
    lit '' 'lint = { name_pattern = false },' && passes
    echo 'return project { lint = { name_pattern = "[m" } }' >underglow.lua
    lit '' && expect 1 check m.lua
    says '^underglow.lua:1: error: name_pattern is not a Lua pattern: .*missing'
}

test_a_hand_written_shader_takes_the_same_settings() {
    echo 'return project { lint = { name_pattern = "^M_" } }' >underglow.lua
    printf '#version 450\nlayout(location = 0) out vec4 o;\nvoid main() { o = vec4(1); }\n' >_m.frag
    echo 'return shader { fragment = "_m.frag" }' >m.lua && finds name 1 'does not match'
    echo 'return shader { fragment = "_m.frag", lint = { name = false } }' >m.lua && passes
}

test_a_material_overrides_its_base_its_class_and_the_project() {
    echo 'return project { lint = { albedo = "warning" },
      classes = { soot = { lint = { albedo = "note" } } } }' >underglow.lua
    lit 'base_color = 0' && expect 0 check m.lua && says ': warning: .*\[albedo\]'
    lit 'base_color = 0' 'class = "soot",' && expect 0 check m.lua && says ': note: .*\[albedo\]'
    local base='class = "soot", base = material { lint = { albedo = "off" } },'
    lit 'base_color = 0' "$base lint = { unused = 'error' }," && passes
    lit 'base_color = 0' "$base lint = { albedo = 'error' }," && finds albedo 5 charcoal
    lit 'base_color = 0, metallic = 0.5' 'lint = false,' && passes
    lit 'emissive = 0 * param.float("p", 1)' 'lint = { unused = "error" },' && expect 3 check m.lua
    expect 0 build m.lua -o out --target spirv
}

test_a_wrong_setting_is_an_error_at_its_line() {
    lit '' 'lint = { albdo = "off" },' && expect 1 check m.lua
    says "^m.lua:6: error: lint has no key 'albdo'; did you mean 'albedo'"
    lit '' 'lint = { albedo = "warn" },' && expect 1 check m.lua && says "^m.lua:6: error: unknown level"
    lit '' 'lint = { "albedo" },' && expect 1 check m.lua && says '^m.lua:6: error: lint takes a level'
    lit '' 'lint = { max_texture_size = 0 },' && expect 1 check m.lua && says '^m.lua:6: error: max_'
    lit '' 'lint = { albedo = option("a") and "off" or "error" },' && expect 1 check m.lua
    says 'an option cannot change'
}

test_every_format_has_the_place_the_rule_and_the_fix() {
    lit 'base_color = 0' 'name = "<b>%s `a` & {0}",'
    expect 3 check m.lua --format sarif
    json '.runs[0].results[0] | .ruleId == "albedo" and .level == "error" and
      .locations[0].physicalLocation.region.startLine == 5 and
      (.message.text | contains("<b>%s `a` & {{0}}") and contains("keep a base colour"))'
    expect 3 check m.lua --format github
    prints "^::error file=m.lua,line=5,title=albedo::material '<b>%25s .*%0Am.lua:5: keep a base"
    expect 3 check m.lua --format junit
    prints '<failure type="albedo" message="material .&#60;b&#62;%s `a` &#38; \{0\}.*m.lua:5: error'
    prints 'note: keep a base'
    expect 3 check m.lua --format markdown
    prints '^```text' && prints '^m.lua:5: error: .*\[albedo\]' && prints 'note: keep a base'
}

test_the_examples_and_a_new_project_pass() {
    passes "$root/examples"
    expect 0 init game
    passes game
}

test_the_manual_and_the_editor_know_each_rule() {
    local rule count=0
    while read -r rule; do
        grep -q "^### \`$rule\`" "$root/docs/reference/lint.md" || fail "docs/reference/lint.md lacks $rule"
        grep -q "field $rule? LintLevel" "$root/tools/classes.lua" || fail "classes.lua lacks $rule"
        ((++count))
    done < <(sed -n 's/^ *X([A-Z_]*, "\(.*\)".*/\1/p' "$root/compiler/ir/lint_settings.h")
    same "$count" "$(grep -c '^### ' "$root/docs/reference/lint.md")"
}

run_tests
