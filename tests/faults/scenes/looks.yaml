# Every layer of a picture, with all left automatic that can be.
mote: 1
systems:
  - name: stars
    emit: [sphere: {count: 9, speed: 1, life: 1}]
    draw:
      - sprites
      - sprites: {shape: ring, blend: alpha, facing: vel}
      - sprites: {texture: hills.png, frames: [2, 1], fps: 10}
      - streaks
      - plexus: {radius: 1, blend: multiply}
      - volume: {shape: smoke}
      - meshes: {shape: sphere, facing: random}
      - meshes: {shape: cube, color: "#ffffff80", texture: hills.png}
      - meshes: {file: tetrahedron.obj}
  - name: trails
    emit: [point: {source: stars, rate: 120, life: 0.1}]
    draw: [ribbons]
  - name: sheet
    emit: [cloth: {columns: 2, rows: 2}, rope: {count: 3}]
    draw: [surface, lines]
camera: {follow: stars, aperture: 0.01, bokeh: disc, fov: {keys: [[0, 30], [1, 40]]}}
render: {motion_blur: 0.02, trails: 1, background: {gradient: ["#000000", "#102030"]}, light: {from: [1, 1, 0]},
         lights: [point: {position: [0, 1, 0]}], ground: true}
