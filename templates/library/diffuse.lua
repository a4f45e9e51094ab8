-- Diffuse light. N is the shading normal, L the way to the source, C its colour, and
-- w = 0.5 N.L + 0.5.

--- The forms of a model that is a function of N.L: at each pixel, or at each vertex.
---@param response fun(args: table, n_dot_l: Value): Number
---@param is_ambient? boolean It stands for indirect light too, so occlusion darkens it.
---@return table
local function diffuse_forms(response, is_ambient)
  local function shade(amount, surface, source)
    return { diffuse = amount * (is_ambient and surface.occlusion or 1) * source.color }
  end
  return {
    { "exact", function(args, surface, source)
      return shade(response(args, dot(surface.normal, source.direction)), surface, source)
    end },
    { "per_vertex", function(args, surface, source)
      return shade(per_vertex(response(args, dot(world.normal, source.direction))), surface, source)
    end },
  }
end

--- How far `x` is through a transition of this width about `edge`.
---@param x Value
---@param edge Number
---@param width Number
---@return Value
local function transition(x, edge, width)
  return saturate((x - edge) / max(width, 1e-5) + 0.5)
end

--- diffuse = C saturate(N.L)
light.lambert = term {
  name = "lambert",
  forms = diffuse_forms(function(_, n_dot_l)
    return saturate(n_dot_l)
  end),
}

--- diffuse = C w^power. Light wraps round the form, as in Valve's Half-Life.
--- `power`: higher values darken the side that faces away.
light.half_lambert = term {
  name = "half_lambert",
  args = { power = 2 },
  forms = diffuse_forms(function(args, n_dot_l)
    return safe_pow(saturate(n_dot_l * 0.5 + 0.5), args.power)
  end),
}

--- diffuse = C ramp(w) occlusion. The ramp's dark end stands for ambient light. Without a ramp,
--- three colours meet in two linear transitions.
--- `ramp`: a ramp or a function of w. It replaces the other arguments.
--- `shadow`, `midtone`, `highlight`: the three colours.
--- `shadow_edge`, `shadow_width`: the middle and width, in w, of the change to the midtone.
--- `highlight_edge`, `highlight_width`: the same for the change to the highlight.
light.gradient_lambert = term {
  name = "gradient_lambert",
  args = {
    ramp = false,
    shadow = 0.1, midtone = 0.5, highlight = 1,
    shadow_edge = 0.5, shadow_width = 0.1, highlight_edge = 0.8, highlight_width = 0.1,
  },
  types = { ramp = "ramp" },
  forms = diffuse_forms(function(args, n_dot_l)
    local wrapped = n_dot_l * 0.5 + 0.5
    if args.ramp then
      return args.ramp(wrapped)
    end
    local lower = transition(wrapped, args.shadow_edge, args.shadow_width)
    local upper = transition(wrapped, args.highlight_edge, args.highlight_width)
    return mix(mix(args.shadow, args.midtone, lower), args.highlight, upper)
  end, true),
}

--- diffuse = C smoothstep(low, high, N.L). Equal edges give a hard step.
--- `low`, `high`: the N.L at which the light starts, and at which it is full.
light.smoothstep_lambert = term {
  name = "smoothstep_lambert",
  args = { low = 0, high = 0.5 },
  forms = diffuse_forms(function(args, n_dot_l)
    return smoothstep(args.low, max(args.high, args.low + 1e-5), n_dot_l)
  end),
}
