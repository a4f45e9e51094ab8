-- Brushes for painting over the uv square. What they paint tiles.
local paint = {}

--- Fractal noise with this many cells across and down, stretched to use all of 0 to 1.
function paint.noise(across, down, octaves, seed)
  local cells = vec2(across, down)
  local position = vec3(mesh.uv * cells, seed or 0)
  local noise = fx.fbm { position = position, period = vec3(cells, 251), octaves = octaves }
  return saturate(noise * 1.8 - 0.4)
end

--- A random number for a whole vec2.
function paint.random(cell, seed)
  return fx.noise { position = vec3(cell, seed or 0) }
end

--- Scattered points. Gives the distance to the nearest, how much farther the next one is, and a
--- random number for the nearest.
function paint.cells(count, seed)
  local at = mesh.uv * count
  local nearest, second, which = 9, 9, 0
  for i = 0, 8 do
    local cell = floor(at) + vec2(i % 3 - 1, i // 3 - 1)
    local jitter = vec2(paint.random(cell % count, seed), paint.random(cell % count, seed + 1))
    local away = distance(at, cell + 0.1 + 0.8 * jitter)
    which = where(less(away, nearest), fract(jitter.x * 7 + jitter.y * 13), which)
    nearest, second = min(nearest, away), min(second, max(nearest, away))
  end
  return nearest, second - nearest, which
end

--- The signed distance to a box with round corners: negative inside.
function paint.box(at, half, radius)
  local outside = abs(at) - half + radius
  return length(max(outside, 0)) + min(max(outside.x, outside.y), 0) - radius
end

--- 1 where a distance is negative, fading out over `soft` on each side of 0.
function paint.inside(away, soft)
  return 1 - smoothstep(-soft, soft, away)
end

--- A surface from coats of { mask, color, metallic, roughness, glow }, the first at the bottom.
function paint.coats(coats)
  local surface = { base_color = 0, metallic = 0, roughness = 0, emissive = 0 }
  for _, coat in ipairs(coats) do
    surface.base_color = mix(surface.base_color, coat.color, coat[1])
    surface.metallic = mix(surface.metallic, coat.metallic or 0, step(0.5, coat[1]))
    surface.roughness = mix(surface.roughness, coat.roughness, coat[1])
    surface.emissive = mix(surface.emissive, coat.glow or 0, coat[1])
  end
  return surface
end

--- The normal of a height, which is in uv units.
function paint.relief(height)
  local slope = vec2(dFdx(height) / dFdx(mesh.uv.x), dFdy(height) / dFdy(mesh.uv.y))
  return map.tangent_to_world(vec3(-slope.x, slope.y, 1))
end

--- A lit material, since only those have a normal to bake.
function paint.material(surface)
  return material { surface = surface, lighting = { light.lambert {} } }
end

return paint
