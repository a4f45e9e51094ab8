-- Panels of a gun: painted plates, a ribbed grip, brass bolts and a charge meter.
local paint = require "_paint"
local inside, EDGE = paint.inside, 0.003

local at = mesh.uv - 0.5
local slant = at.x + at.y * 0.5
local plate = paint.box(at + vec2(0, 0.15), vec2(0.44, 0.25), 0.05)
local grip = paint.box(at - vec2(0, 0.27), vec2(0.44, 0.12), 0.04)
local stripe = max(abs(abs(slant + 0.2) - 0.06) - 0.035, plate)
local vent = paint.box(vec2((slant + 0.01) % 0.08 - 0.04, at.y + 0.24), vec2(0.018, 0.06), 0.016)
vent = max(vent, abs(slant - 0.07) - 0.16)
local meter = paint.box(at - vec2(0.14, -0.04), vec2(0.17, 0.028), 0.02)
local bolt = length(abs(at + vec2(0, 0.15)) - vec2(0.385, 0.19)) - 0.024
local ribs = sin(slant * math.pi * 40) * inside(grip + 0.02, 0.01)
local grain = paint.noise(16, 16, 2)

local surface = paint.coats {
  { 1, color = "#b8bcc4", metallic = 1, roughness = 0.32 },
  { inside(plate + 0.012 * grain, EDGE), color = "#dcd8ce", roughness = 0.3 },
  { inside(stripe + 0.006 * grain, EDGE), color = "#e05a2a", roughness = 0.3 },
  { inside(min(grip, vent, meter - 0.012), EDGE), color = "#30343e", roughness = 0.5 },
  { inside(meter + 0.008, EDGE), color = "#40d0e8", roughness = 0.2, glow = 1 },
  { inside(bolt, EDGE), color = "#e6be78", metallic = 1, roughness = 0.25 },
}
surface.roughness = surface.roughness + 0.1 * (grain - 0.5)
surface.occlusion = 1 - 0.6 * inside(min(abs(plate - 0.008), abs(grip), abs(bolt), vent), 0.012)
surface.normal = paint.relief(0.012 * inside(min(plate, grip), 0.014) + 0.003 * ribs
  - 0.01 * inside(min(vent, meter - 0.006), 0.01) + 0.012 * inside(bolt + 0.008, 0.016))
return paint.material(surface)
