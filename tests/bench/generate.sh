#!/usr/bin/env bash
# generate.sh COUNT DIR: writes three-tier materials, the same ones on every run. Each mixes core
# terms at random and has constants of its own, so no two share a fragment shader of the colour pass.
set -euo pipefail

if [[ $# != 2 || ! $1 =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: $0 COUNT DIR" >&2
    exit 2
fi

# Lehmer's generator, since the sequence of $RANDOM depends on the version of bash.
state=20240229
roll() {
    state=$((state * 48271 % 2147483647))
    rolled=$((state % $1))
}
chance() { roll 100 && ((rolled < $1)); }
pick() { roll $# && picked=${*:rolled+1:1}; }
color() { roll $((0x808080)) && printf -v picked '"#%06x"' $((rolled | 0x404040)); }

write_surface() {
    local base="texture(\"albedo\", { space = \"srgb\" }):sample(uv).rgb * $own"
    if chance 50; then color && base="color.tint($base, param.color(\"tint\", $picked))"; fi
    pick 'mesh.uv' 'mesh.uv' 'mesh.uv * param.float("tiling", 2)'
    echo "local uv = $picked"
    echo "local base = $base"
    echo 'local surface = { base_color = base }'
    if chance 60; then
        echo 'local packed = map.maer { texture = texture("maer", { space = "linear" }), uv = uv }'
        echo 'surface.metallic, surface.roughness = packed.metallic, packed.roughness'
        echo 'surface.occlusion = packed.occlusion'
        if chance 40; then echo 'surface.emissive = base * packed.emissive * param.float("glow", 2)'; fi
    else
        echo 'surface.roughness = param.float("roughness", 0.5, { min = 0, max = 1 })'
    fi
    if chance 70; then
        pick medium medium high
        echo 'surface.normal = map.normal {'
        echo "  texture = texture(\"normal\", { space = \"normal\" }), uv = uv, from = \"$picked\","
        echo '}'
    fi
}

write_diffuse() {
    local shadow
    color && shadow=$picked
    pick 'lambert {}' 'half_lambert {}' 'half_lambert { power = 3 }' \
        'smoothstep_lambert { low = 0.05, high = 0.4 }' \
        "gradient_lambert { ramp = ramp { { 0, $shadow }, { 0.5, \"#c8c0b8\" }, { 1, \"#ffffff\" } } }"
    echo "    light.$picked,"
}

write_specular() {
    if (($1 % 3 == 0)); then
        pick 8 12 18 25 40
        echo '    light.specular { model = "panorama", from = "medium", panorama = panorama("sky", {'
        echo '      color = "#404858",'
        echo "      hotspots = { { direction = vec3(0.5, 0.7, 0.5), size = $picked, color = \"#fff4e0\", intensity = 30 } },"
        echo '    }) },'
    else
        pick '"ggx", form = { medium = "blinn_phong" }' '"beckmann", form = { medium = "blinn_phong" }' \
            '"ggx"' '"blinn_phong"' '"phong"'
        echo "    light.specular { model = $picked, from = \"medium\" },"
    fi
}

write_accents() {
    if chance 40; then echo '    light.probe { diffuse = { 0.4, 1.3 }, specular = { 0.1, 1.3 } },'; fi
    if chance 50; then
        color
        echo "    light.underglow { mask = mesh.color.r, color = param.color(\"underglow\", $picked), from = \"high\" },"
    fi
    if chance 30; then echo '    light.distance_boost { range = { 10, 50 }, gain = param.float("gain", 0.5) },'; fi
    if chance 50; then
        pick 'power = 3' 'up_bias = 0.8' 'up_bias = 0.8, top_bias = 0.6'
        echo "    light.fresnel { color = param.color(\"rim\", \"#7fb4ff\"), $picked, gameplay = true },"
    fi
}

mkdir -p "$2"
for ((i = 1; i <= $1; i++)); do
    printf -v name 'material_%05d' "$i"
    printf -v own '0.9%05d' "$i"
    {
        write_surface
        printf '\nreturn material {\n  name = "%s",\n  surface = surface,\n' "$name"
        if chance 25; then
            echo '  deform = { deform.slice27 { stretch = param.vec3("stretch", vec3(0.6)) } },'
        fi
        echo '  lighting = {'
        write_diffuse
        write_specular "$i"
        write_accents
        printf '  },\n}\n'
    } >"$2/$name.lua"
done
