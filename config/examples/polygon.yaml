# Your own shape: WKT, GeoJSON or a list of vertices, in any units.
# The path starts from the folder in which you run.
domain: config/examples/slotted_plate.wkt
trials: 10
sizes: [512, 2048, 8192]
size: 16384

studies:
  plate: {kind: convergence}
  plate modes: {kind: modes, show: [2, 3, 4, 5], finite_elements: true}
