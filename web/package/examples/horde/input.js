// Turns the keys, or a drag from anywhere on the canvas, into one stick.
/** @import { Vec2 } from 'mote-engine' */

const FULL_DRAG = 40; // pixels

/**
 * Returns a function that reads the stick, whose length is at most 1.
 * @param {HTMLCanvasElement} canvas
 * @returns {() => Vec2}
 */
export function createStick(canvas) {
  const held = new Set();
  addEventListener('keydown', ({ code }) => held.add(code));
  addEventListener('keyup', ({ code }) => held.delete(code));
  addEventListener('blur', () => held.clear());

  /** @type {{ from: PointerEvent, to: PointerEvent } | undefined} */
  let drag;
  canvas.addEventListener('pointerdown', (event) => {
    canvas.setPointerCapture(event.pointerId);
    drag = { from: event, to: event };
  });
  canvas.addEventListener('pointermove', (event) => {
    if (event.pointerId === drag?.from.pointerId) drag.to = event;
  });
  canvas.addEventListener('lostpointercapture', (event) => {
    if (event.pointerId === drag?.from.pointerId) drag = undefined;
  });

  /** @type {(...codes: string[]) => number} */
  const any = (...codes) => Number(codes.some((code) => held.has(code)));

  return () => {
    const [x, y] = drag
      ? [(drag.to.x - drag.from.x) / FULL_DRAG, (drag.to.y - drag.from.y) / FULL_DRAG]
      : [
          any('KeyD', 'ArrowRight') - any('KeyA', 'ArrowLeft'),
          any('KeyS', 'ArrowDown') - any('KeyW', 'ArrowUp'),
        ];
    const length = Math.max(Math.hypot(x, y), 1);
    return [x / length, y / length];
  };
}
