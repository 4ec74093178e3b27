// The scenes that a dropped file starts, one for each kind of file.
import type { Size } from '../engine/protocol.ts';

const quote = JSON.stringify;

export const meshScene = (
  file: string,
): string => `# A mesh, made of particles that drift off its surface.
mote: 1
systems:
  - name: surface
    emit:
      - mesh:
          file: ${quote(file)}
          size: 2
          anchor: middle
          count: 80000
          color: "Cd * mix(vec4(0.02, 0.06, 0.3, 1), vec4(1, 0.75, 0.5, 1), pow(0.5 + 0.5 * dot(N, vec3(-0.5, 0.7, 0.5)), 2.0))"
    draw:
      - sprites: {size: 0.018, shape: disc, blend: alpha}

  - name: embers
    emit:
      - mesh:
          file: ${quote(file)}
          size: 2
          anchor: middle
          rate: 12000
          normal_speed: 0.1
          life: {between: [0.5, 2.5]}
    forces:
      - curl: {frequency: 1.6, strength: 0.8}
      - wind: {velocity: [0, 0.25, 0], rate: 1.5}
    update:
      - color_over_life: {gradient: ["#ffd890", "#ff7820", "#a0204000"]}
    draw:
      - sprites: {size: 0.006}

camera: {position: [2, 1.4, 4.6], target: [0, 0.1, 0], orbit: 15}
render: {exposure: 1.4}
`;

export const imageScene = (
  file: string,
): string => `# An image, made of particles. Drag on the picture to scatter them.
mote: 1
parameters:
  mouse: [0, 0, 0]
  mouse_down: 0
systems:
  - name: pixels
    attributes: {home: vec3}
    emit:
      - image: {file: ${quote(file)}, size: 2.2, count: 80000, home: P}
    forces:
      - spring: {position: home, stiffness: 8, damping_ratio: 0.4}
      - curl: {frequency: 2, strength: "2.0 * smoothstep(0.6, 1.0, sin(1.2 * time - 1.5 * home.x))"}
      - radial: {position: mouse, strength: "-20.0 * mouse_down * smoothstep(0.5, 0.0, distance(P, mouse))"}
    draw:
      - sprites: {size: 0.018, shape: disc, blend: alpha}
camera: {position: [0, 0, 4], target: [0, 0, 0]}
render: {exposure: 1.4, bloom: 0.1, background: "#20232c"}
`;

export const cloudScene = (
  file: string,
): string => `# A point cloud. If it lies on its side, write: file: {file: NAME, tool: blender}
mote: 1
systems:
  - name: cloud
    emit:
      - points: {file: ${quote(file)}}
camera: {orbit: 15}
`;

export const fieldScene = (file: string): string => `# Dust, carried by a vector field.
mote: 1
systems:
  - name: dust
    emit:
      - box: {size: [4, 4, 4], rate: 8000, life: 3}
    forces:
      - field_file: {file: ${quote(file)}, size: [4, 4, 4], acts_as: velocity, strength: 1}
    update:
      - color_over_life: {gradient: ["#3366ff00", "#40c0ff", "#ff7a18", "#80100000"]}
    draw:
      - streaks: {width: 0.01, seconds: 0.2}
camera: {position: [4, 3, 10], target: [0, 0, 0], orbit: 10}
`;

export function mapScene(file: string, cells: Size): string {
  // A small map gets large cells, so that it has room for a horde.
  const cell = Math.max(Math.floor(Math.sqrt(12000 / (cells.width * cells.height))), 1);
  const [width, height] = [cells.width * cell, cells.height * cell];
  const count = Math.min(Math.ceil((width * height) / 4), 12000);
  const speed = Math.ceil(Math.max(width, height) / 25);
  return `# A crowd on a map. Drag on the picture to move its goal.
mote: 1
seconds: 20
parameters:
  mouse: [${width / 2}, ${height / 2}]
systems:
  - name: crowd
    emit:
      - box: {position: [${width / 2}, ${height / 2}, 0], size: [${width}, ${height}, 0], count: ${count}}
    crowd:
      map: {file: ${quote(file)}, cell: ${cell}, subdivide: ${cell}}
      goals:
        - {position: mouse, radius: 2}
      speed: {between: [${speed}, ${speed * 1.5}]}
    update:
      - color_by_speed: {range: [0, ${speed * 1.5}], gradient: ["#7a1020", "#e8401c", "#ffc45a"]}
`;
}

export const soundScene = (
  file: string,
  seconds: number,
): string => `# A sound, as a ring of its spectrum that throws sparks on each beat.
mote: 1
audio: ${quote(file)}
seconds: ${Math.ceil(seconds)}
parameters:
  spectrum: {audio: [40, 12000], bands: 24}
  beat: {audio: [40, 200], onsets: true, release: 0.08}
systems:
  - name: ring
    emit:
      - point: {count: 30000}
    update:
      - kernel:
          code: |
            void main() {
              float side = fract(float(id) * 0.618034) * 2.0 - 1.0;
              float level = sqrt(spectrum[min(int(abs(side) * 24.0), 23)]);
              float along = float(id) / 30000.0;
              P = vec3(sin(3.1416 * side), -cos(3.1416 * side), 0) * (1.0 + along * (0.04 + 2.0 * level));
              Cd = mix(vec4(1, 0.25, 0.05, 1), vec4(0.1, 0.4, 1, 1), abs(side)) * (1.0 - along);
            }
    draw:
      - sprites: {size: 0.016}

  - name: sparks
    capacity: 40000
    emit:
      - sphere: {radius: 0.2, rate: "20000.0 * beat", speed: {between: [1, 4]}, spread: 180, life: 1}
    forces:
      - drag: {rate: 2}
    update:
      - color_over_life: {gradient: ["#ffd890", "#ff7820", "#a0204000"]}
    draw:
      - streaks: {width: 0.008}

camera: {position: [0, 0, 8], target: [0, 0, 0]}
render: {exposure: "1.5 + beat"}
`;
