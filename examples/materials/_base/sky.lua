-- The sky that the outdoor materials reflect. Its hotspot is where previews put the sun.
return panorama("sky", {
  file = "../../textures/sky.hdr",
  hotspots = { { direction = vec3(-0.55, 0.65, 0.55), size = 16, color = "#fff0d8", intensity = 14 } },
})
