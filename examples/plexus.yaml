# A net of drifting points, each joined to its nearest neighbours, seen through a wide lens.
mote: 1
systems:
  - name: nodes
    emit:
      - box: {size: [16, 0.5, 20], position: [0, 0, -4], count: 3000, pscale: "0.5 + 2.0 * pow(random(), 12.0)"}
    forces: [curl: {frequency: 0.5, strength: 0.05}, drag]
    update:
      - kernel:
          code: |
            void main() {
                float swell = TDSimplexNoise(vec3(0.2 * P.xz, 0.1 * time));
                P.y = 0.9 * swell + 0.03 * float(id % 8u);
                Cd.rgb = mix(vec3(0.02, 0.25, 1.0), vec3(2.0, 0.5, 0.1), smoothstep(0.0, 0.7, swell));
            }
    draw:
      - plexus: {radius: 0.8, width: 0.012, gain: 1.5}
      - sprites: {size: 0.03, gain: 10}
camera: {position: [0, 1.9, 6.6], target: [0, 0.3, 2.6], fov: 40, aperture: 0.13, bokeh: hexagon}
render: {exposure: 1, background: {gradient: ["#0c1838", "#03040c"]}}
