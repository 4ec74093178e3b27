// Tiny scenes for the playground's tests, whose pictures can be worked out by hand.

// One disc. The camera sees y from -2 to 2, so a disc at y is at 0.5 - y / 4 of the picture's height.
export function dot({ color = '#ff0000', y = 0, speed = 0, size = 0.5, more = '' } = {}) {
  return `mote: 1
systems:
  - name: dot
    emit:
      - point: {count: 1, position: [0, ${y}, 0], speed: ${speed}, color: "${color}"}${more}
    draw: [sprites: {size: ${size}, shape: disc, blend: alpha}]
camera: {position: [0, 0, 5], target: [0, 0, 0], projection: orthographic, height: 4}
render: {exposure: 1, bloom: 0}`;
}

export const heightOf = ({ y }) => 4 * (0.5 - y);

// Its first step would take hours.
export const ENDLESS = `${dot({
  more: `
    update:
      - kernel: {code: "void main() { while (P.z < 1.0) P.z = sin(P.z); }"}`,
})}
max_iterations: 2000000000
substeps: 10000`;
