-- Three bands of light for a toon, from a cool shadow to white.
local mid = mix("#585c8c", "#b8b0c0", smoothstep(0.26, 0.3, mesh.uv.x))

return material { surface = { base_color = mix(mid, 1, smoothstep(0.58, 0.62, mesh.uv.x)) } }
