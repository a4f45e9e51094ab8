-- Specular light. V is the way to the camera, H the half vector of L and V, and alpha the square
-- of the roughness. The microfacet model is that of glTF 2.0, Appendix B.

-- Keeps the brightest highlight of a unit light within a half float.
local SMALLEST_ALPHA = 0.002

---@param surface table
---@return Value
local function reflectance(surface)
  return named(mix(0.08 * surface.specular, surface.base_color, surface.metallic), "f0")
end

---@param surface table
---@return Value
local function alpha_squared(surface)
  return named(max(surface.roughness ^ 2, SMALLEST_ALPHA) ^ 2, "alpha2")
end

--- The exponent of the Blinn-Phong lobe that is as wide as the roughness.
---@param surface table
---@return Value
local function shininess(surface)
  return named(max(2 / alpha_squared(surface) - 2, 1), "shininess")
end

---@param source Source
---@return Value
local function half_vector(source)
  return named(safe_normalize(source.direction + world.view), "half_vector")
end

--- Schlick's approximation.
---@param surface table
---@param source Source
---@return Value
local function fresnel(surface, source)
  local grazing = (1 - saturate(dot(world.view, half_vector(source)))) ^ 5
  return named(mix(reflectance(surface), 1, grazing), "fresnel")
end

--- Pi times each distribution of normals.
---@type table<string, fun(cosine2: Value, alpha2: Value): Value>
local distributions = {
  ggx = function(cosine2, alpha2)
    local spread = (1 - cosine2) + cosine2 * alpha2
    return alpha2 / (spread * spread)
  end,
  beckmann = function(cosine2, alpha2)
    cosine2 = max(cosine2, 1e-4)
    local spread = alpha2 * cosine2
    return exp((cosine2 - 1) / spread) / (spread * cosine2)
  end,
}

--- pi C saturate(N.L) D Vis F, with height-correlated Smith visibility.
---@param model string
---@param surface table
---@param source Source
---@return Value
local function microfacet(model, surface, source)
  local alpha2 = alpha_squared(surface)
  local n_dot_l = saturate(dot(surface.normal, source.direction))
  local n_dot_v = max(abs(dot(surface.normal, world.view)), 1e-4)
  local n_dot_h = saturate(dot(surface.normal, half_vector(source)))
  local cosines = vec2(n_dot_l, n_dot_v)
  local masking = dot(cosines.yx, sqrt(cosines * cosines * (1 - alpha2) + alpha2))
  local lobe = distributions[model](n_dot_h * n_dot_h, alpha2) * (0.5 * n_dot_l / masking)
  return fresnel(surface, source) * (source.color * lobe)
end

local MODELS = { "ggx", "beckmann", "blinn_phong", "phong", "panorama" }

--- The specular light of each model, or nil where it lacks an argument.
---@type table<string, fun(args: table, surface: table, source: Source, index: integer): Number?>
local models = {
  ggx = function(_, surface, source)
    return microfacet("ggx", surface, source)
  end,
  beckmann = function(_, surface, source)
    return microfacet("beckmann", surface, source)
  end,
  blinn_phong = function(_, surface, source)
    local n = shininess(surface)
    local lobe = (n / 8 + 1) * saturate(dot(surface.normal, half_vector(source))) ^ n
    local n_dot_l = saturate(dot(surface.normal, source.direction))
    return reflectance(surface) * (lobe * n_dot_l) * source.color
  end,
  phong = function(_, surface, source)
    local m = shininess(surface) / 4
    local reflected = -reflect(source.direction, surface.normal)
    local lobe = (m / 2 + 1) * saturate(dot(reflected, world.view)) ^ m
    local n_dot_l = saturate(dot(surface.normal, source.direction))
    return reflectance(surface) * (lobe * n_dot_l) * source.color
  end,
  -- No light is evaluated, so it counts once however many sources there are.
  panorama = function(args, surface, _, index)
    if not args.panorama or index > 1 then
      return args.panorama and 0 or nil
    end
    local reflected = -reflect(world.view, surface.normal)
    local mip = surface.roughness * args.panorama.mips
    local sky = args.panorama:sample(reflected, { lod = mip }).rgb
    return reflectance(surface) * surface.occlusion * sky
  end,
}

--- A form for each model. One that ranks above the chosen model is not available.
---@return table
local function specular_forms()
  local forms = {}
  for rank, name in ipairs(MODELS) do
    forms[rank] = { name, function(args, surface, source, index)
      if args.model == "panorama" and not args.panorama then
        error("the model 'panorama' needs a panorama")
      end
      for better = rank + 1, #MODELS do
        if MODELS[better] == args.model then
          return nil
        end
      end
      local specular = models[name](args, surface, source, index)
      return specular and { specular = specular }
    end }
  end
  return forms
end

--- F0 = mix(0.08 specular, base_color, metallic), and n = max(2 / alpha^2 - 2, 1).
--- ggx, beckmann: pi C saturate(N.L) D Vis F
--- blinn_phong: C F0 (n + 8) / 8 saturate(N.H)^n saturate(N.L)
--- phong: C F0 (m + 2) / 2 saturate(reflect(-L, N).V)^m saturate(N.L), with m = n / 4
--- panorama: F0 occlusion panorama(reflect(-V, N), roughness)
light.specular = term {
  name = "specular",
  args = { model = "ggx", panorama = false },
  types = { panorama = "panorama" },
  choices = { model = MODELS },
  forms = specular_forms(),
}

---@param surface table
---@param source Source
---@return Value
local function lambert(surface, source)
  return source.color * saturate(dot(surface.normal, source.direction))
end

--- Both lobes of glTF 2.0's metallic-roughness model. The diffuse one gets what F leaves.
light.pbr = term {
  name = "pbr",
  forms = {
    { "ggx", function(_, surface, source)
      return {
        diffuse = lambert(surface, source) * (1 - fresnel(surface, source)),
        specular = microfacet("ggx", surface, source),
      }
    end },
    { "blinn_phong", function(args, surface, source)
      return {
        diffuse = lambert(surface, source),
        specular = models.blinn_phong(args, surface, source),
      }
    end },
    { "lambert", function(_, surface, source)
      return { diffuse = lambert(surface, source) }
    end },
  },
}
