# Beads pour over a rocking paddle and a ball: colliders, and lit meshes.
mote: 1
prewarm: 2

systems:
  - name: beads
    emit:
      - disc: {position: [-0.25, 3.2, 0], radius: 0.25, rate: 1100, life: 3.2,
               color: "vec4(0.5 + 0.48 * cos(1.3 * time + vec3(0.0, 2.1, 4.2)), 1.0)"}
    integrator: verlet
    forces: [gravity]
    update:
      - collide_box: {position: [-0.3, 2.1, 0], size: [1.2, 0.05, 0.8], rotation: [0, 0, "-25.0 + 8.0 * sin(2.0 * time)"],
                      bounce: {between: [0.1, 0.35]}, point_radius: 0.025}
      - collide_sphere: {position: [1.05, 0.45, 0], radius: 0.45, bounce: {between: [0.2, 0.7]}, point_radius: 0.025}
      - collide_plane: {bounce: {between: [0.3, 0.6]}, friction: 0.3, point_radius: 0.025}
    draw: [meshes: {shape: sphere, size: 0.05}]

camera: {position: [-0.6, 3.4, 6], target: [1, 1.15, 0]}
render: {colliders: "#687088", background: "#14161e", light: {color: [2, 1.9, 1.7]}}
