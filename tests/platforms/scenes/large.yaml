# Enough points for threads to share each sweep, sort and sum. A lattice is not made smaller.
mote: 1
seconds: 0.03
systems:
  - name: stars
    integrator: verlet
    emit:
      - lattice: {size: [2, 2, 2], spacing: 0.085, jitter: 0.4, life: {between: [0.01, 0.2]}}
    forces:
      - nbody: {softening: 0.05, theta: 1}
      - flock: {radius: 0.1}
    draw:
      - sprites: {size: 0.03}
camera: {position: [1, 2, 4], target: [0, 0, 0]}
render: {exposure: 1}
