return project {
  passes = { own = function() return { color = { vec4(1), vec4(0) }, depth = mesh.uv.x } end },
}
