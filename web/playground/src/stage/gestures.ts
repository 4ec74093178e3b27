// Turns the mouse, fingers and keys on the picture into camera moves, or the scene's `mouse`.
import type { Camera } from 'mote-engine';
import { orbit, pan, zoom, type Offset } from './orbit.ts';
import type { Player } from './player.ts';

const ZOOM_PER_PIXEL = 0.0013;
const ZOOM_PER_KEY = 0.88;
const PIXELS_PER_LINE = 30;
const KEY_MOVE = 0.04; // picture heights
const ARROWS: Record<string, Offset> = {
  ArrowLeft: { x: -KEY_MOVE, y: 0 },
  ArrowRight: { x: KEY_MOVE, y: 0 },
  ArrowUp: { x: 0, y: KEY_MOVE },
  ArrowDown: { x: 0, y: -KEY_MOVE },
};
const ZOOM_KEYS: Record<string, number> = {
  '+': ZOOM_PER_KEY,
  '=': ZOOM_PER_KEY,
  '-': 1 / ZOOM_PER_KEY,
};

const distance = (a: Offset, b: Offset): number => Math.hypot(a.x - b.x, a.y - b.y);

export function listenForGestures(player: Player): void {
  const { canvas } = player.screen;
  const held = new Map<number, Offset>();
  let drag: 'orbit' | 'pan' | 'point' | null = null;

  const offsetOf = (event: MouseEvent): Offset => ({
    x: (event.offsetX - canvas.clientWidth / 2) / canvas.clientHeight,
    y: 0.5 - event.offsetY / canvas.clientHeight,
  });

  function moveCamera(change: (camera: Camera) => Camera): void {
    if (player.camera) player.setCamera(change(player.camera));
  }

  function point({ offsetX, offsetY }: MouseEvent, isDown: boolean): void {
    player.point({ x: offsetX / canvas.clientWidth, y: offsetY / canvas.clientHeight, isDown });
  }

  function endDrag(event: PointerEvent): void {
    if (drag === 'point') point(event, false);
    drag = null;
  }

  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    held.set(event.pointerId, offsetOf(event));
    endDrag(event);
    if (held.size > 1) return;

    if (event.button === 1 || event.shiftKey) drag = 'pan';
    else drag = event.button === 0 && player.runner.info?.hasMouse ? 'point' : 'orbit';
    if (drag === 'point') point(event, true);
  };

  canvas.onpointermove = (event) => {
    const from = held.get(event.pointerId);
    if (!from) return;

    const to = offsetOf(event);
    const move = { x: to.x - from.x, y: to.y - from.y };
    const other = [...held].find(([id]) => id !== event.pointerId)?.[1];
    held.set(event.pointerId, to);

    if (other) {
      // Where one finger is the scene's `mouse`, two must be able to orbit.
      const slide = player.runner.info?.hasMouse ? orbit : pan;
      const factor = (distance(from, other) + 0.01) / (distance(to, other) + 0.01);
      moveCamera((camera) => zoom(slide(camera, { x: move.x / 2, y: move.y / 2 }), factor, to));
    } else if (drag === 'point') point(event, true);
    else if (drag) moveCamera((camera) => (drag === 'pan' ? pan : orbit)(camera, move));
  };

  canvas.onpointerup = canvas.onpointercancel = (event) => {
    held.delete(event.pointerId);
    endDrag(event);
  };

  canvas.oncontextmenu = (event) => event.preventDefault();

  canvas.addEventListener(
    'wheel',
    (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === 0 ? 1 : PIXELS_PER_LINE);
      moveCamera((camera) => zoom(camera, Math.exp(pixels * ZOOM_PER_PIXEL), offsetOf(event)));
    },
    { passive: false },
  );

  canvas.onkeydown = (event) => {
    const move = ARROWS[event.key];
    const factor = ZOOM_KEYS[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey) return;

    if (move) moveCamera((camera) => (event.shiftKey ? pan : orbit)(camera, move));
    if (factor) moveCamera((camera) => zoom(camera, factor, { x: 0, y: 0 }));
    if (move ?? factor) event.preventDefault();
  };
}
