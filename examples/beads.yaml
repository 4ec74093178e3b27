# Beads pour over a rocking paddle and a ball: colliders, and lit meshes on a glossy floor.
mote: 1
prewarm: 2

systems:
  - name: beads
    emit:
      - disc: {position: [-0.3, 2.9, 0], radius: 0.25, rate: 800, life: 3.2, pscale: {between: [0.6, 1.3]},
               color: "vec4(pow(0.56 + 0.42 * cos(1.3 * time + random() + vec3(0.0, 1.5, 2.8)), vec3(3.0)), 1.0)"}
    integrator: verlet
    forces: [gravity]
    update:
      - collide_box: {position: [-0.3, 1.8, 0], size: [1.2, 0.05, 0.8], rotation: [0, 0, "-25.0 + 8.0 * sin(2.0 * time)"],
                      bounce: {between: [0.1, 0.35]}, point_radius: 0.03}
      - collide_sphere: {position: [1, 0.45, 0], radius: 0.45, bounce: {between: [0.2, 0.7]}, point_radius: 0.03}
      - collide_plane: {bounce: {between: [0.3, 0.6]}, friction: 0.6, point_radius: 0.03}
    draw: [meshes: {shape: sphere, size: 0.06, roughness: 0.2}]

camera: {position: [0.6, 2.7, 5], target: [1.1, 1, 0]}
render:
  bloom: 0.03
  background: "#a8b0c0"
  ground: {color: "#c0c0c4", reflection: 0.3, roughness: 0.15}
  colliders: {color: "#ffd9a0", metal: 1, roughness: 0.25}
  light: {from: [-0.5, 1, 0.1], color: [3, 2.8, 2.5], size: 4, ambient: [0.3, 0.34, 0.44]}
