-- The built-in passes. Each returns its `color` (a vec4, a list of them, or none) and `discard`,
-- and any position or render state that differs from the material's.

---@type table<string, fun(shaded: Shaded): table>
local M = {}

---@param shaded Shaded
---@return table
function M.color(shaded)
  return { color = vec4(shaded.color, shaded.surface.alpha), discard = shaded.discard }
end

---@param shaded Shaded
---@return table
function M.depth(shaded)
  return { discard = shaded.discard, blend = "opaque", depth_test = true, depth_write = true }
end

---@param shaded Shaded
---@return table
function M.shadow(shaded)
  local pass = M.depth(shaded)
  pass.position = frame.light_view_projection * vec4(world.position, 1)
  return pass
end

--- How far the pixel has moved since the last frame, in the API's normalised device coordinates.
---@param shaded Shaded
---@return table
function M.motion(shaded)
  local now = per_vertex(shaded.position.xyw)
  local before = per_vertex(shaded.previous(shaded.position).xyw)
  local moved = now.xy / now.z - before.xy / max(before.z, 1e-6)
  return { color = vec4(moved, 0, 1), discard = shaded.discard, blend = "opaque" }
end

return M
