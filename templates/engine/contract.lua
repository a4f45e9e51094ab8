-- The default engine contract: what an engine binds, and where. A block's members are read as
-- `frame.name` or `object.name`, attributes as `mesh.name` or `instance.name`, and textures as
-- `scene.name`. Blocks are laid out by std140.

---@param name string
---@param kind string
---@param binding integer
---@param slot integer
---@return table
local function scene_texture(name, kind, binding, slot)
  return {
    name = name, kind = kind, space = "linear", wrap = "clamp", default = { 1, 1, 1, 1 },
    set = 0, binding = binding, slot = slot,
  }
end

return {
  blocks = {
    {
      name = "frame", set = 0, binding = 0, slot = 0,
      members = {
        { name = "view_projection", type = "mat4" },
        { name = "view", type = "mat4" }, -- The camera looks along -Z.
        { name = "camera_position", type = "vec3" },
        { name = "time", type = "float" },
        { name = "light_direction", type = "vec3" }, -- Unit length, towards the key light.
        { name = "near", type = "float" },
        { name = "light_color", type = "vec3" }, -- What a white surface that faces it shows.
        { name = "far", type = "float" },
        { name = "resolution", type = "vec2" }, -- Of the render target, in pixels.
        { name = "y_up", type = "float" }, -- 1 if its first row is the picture's bottom, else -1.
        { name = "least_clip_z", type = "float" }, -- Over w: -1 as in OpenGL, or 0 as in Vulkan.
      },
    },
    {
      name = "object", set = 2, binding = 0, slot = 2,
      members = {
        { name = "model", type = "mat4" },
        { name = "bounds_min", type = "vec3" }, -- Of the mesh, in object space.
        { name = "bounds_max", type = "vec3" },
        { name = "ambient", type = "vec3" }, -- The light around the object.
      },
    },
    {
      name = "shadow", space = "frame", set = 0, binding = 1, slot = 3,
      members = {
        { name = "light_view_projection", type = "mat4" },
        { name = "shadow_matrix", type = "mat4" }, -- To scene.shadow's uv and stored depth.
      },
    },
    {
      name = "previous_frame", space = "frame", set = 0, binding = 2, slot = 4,
      members = {
        { name = "previous_view_projection", type = "mat4" },
        { name = "previous_camera_position", type = "vec3" },
        { name = "previous_time", type = "float" },
        { name = "previous_view", type = "mat4" },
      },
    },
    {
      name = "previous_object", space = "object", set = 2, binding = 1, slot = 5,
      members = { { name = "previous_model", type = "mat4" } },
    },
    {
      name = "skin", space = "object", set = 2, binding = 2, slot = 6,
      members = { { name = "joints", type = "mat4", count = 256 } },
    },
    {
      name = "previous_skin", space = "object", set = 2, binding = 3, slot = 7,
      members = { { name = "previous_joints", type = "mat4", count = 256 } },
    },
    {
      name = "lights", space = "object", set = 2, binding = 4, slot = 8,
      members = { -- The most important first. A position's w is 1 / range, or 0 for no limit.
        { name = "point_positions", type = "vec4", count = 8 },
        { name = "point_colors", type = "vec3", count = 8 }, -- As light_color, at a distance of 1.
        { name = "spot_positions", type = "vec4", count = 4 },
        { name = "spot_colors", type = "vec3", count = 4 },
        { name = "spot_directions", type = "vec3", count = 4 }, -- Unit length, the way it shines.
        { name = "spot_cones", type = "vec2", count = 4 }, -- Cosines of the inner and outer angles.
        { name = "shadow_blobs", type = "vec4", count = 4 }, -- A sphere's centre and radius.
      },
    },
    {
      name = "atmosphere", space = "frame", set = 0, binding = 3, slot = 9,
      members = {
        { name = "sky_color", type = "vec3" },
        { name = "fog_density", type = "float" },
        { name = "ground_color", type = "vec3" },
        { name = "fog_start", type = "float" },
        { name = "fog_color", type = "vec3" },
      },
    },
    {
      name = "probe", space = "object", set = 2, binding = 5, slot = 10,
      members = { { name = "harmonics", type = "vec3", count = 9 } }, -- See light.harmonics.
    },
  },

  attributes = {
    { name = "position", type = "vec3", location = 0, semantic = "POSITION0" },
    { name = "normal", type = "vec3", location = 1, semantic = "NORMAL0" },
    { name = "tangent", type = "vec4", location = 2, semantic = "TANGENT0" },
    { name = "uv", type = "vec2", location = 3, semantic = "TEXCOORD0" },
    { name = "uv1", type = "vec2", location = 4, semantic = "TEXCOORD1" },
    { name = "color", type = "vec4", location = 5, semantic = "COLOR0" },
    { name = "joints", type = "ivec4", location = 6, semantic = "BLENDINDICES0" },
    { name = "weights", type = "vec4", location = 7, semantic = "BLENDWEIGHT0" },
    -- The first three rows of each instance's model matrix.
    { name = "row0", type = "vec4", location = 8, semantic = "MODEL0", per_instance = true },
    { name = "row1", type = "vec4", location = 9, semantic = "MODEL1", per_instance = true },
    { name = "row2", type = "vec4", location = 10, semantic = "MODEL2", per_instance = true },
    -- The same in the last frame. For instances that stand still, point both at one buffer.
    { name = "previous_row0", type = "vec4", location = 13, semantic = "MODEL3",
      per_instance = true },
    { name = "previous_row1", type = "vec4", location = 14, semantic = "MODEL4",
      per_instance = true },
    { name = "previous_row2", type = "vec4", location = 15, semantic = "MODEL5",
      per_instance = true },
  },

  textures = {
    scene_texture("color", "2d", 8, 15),
    scene_texture("depth", "2d", 9, 14),
    scene_texture("shadow", "shadow", 10, 13),
  },

  parameters = { set = 1, binding = 0, slot = 1 },
  first_texture = { set = 1, binding = 1, slot = 0 },
}
