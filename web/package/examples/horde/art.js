// Paints the ground and the creatures once, for draw.js to copy.
/** @import { Mote } from 'mote-engine' */
import { SIDE, WALLS } from './game.js';

/** @type {(pixels: number, paint: (pen: OffscreenCanvasRenderingContext2D) => void) => ImageBitmap} */
function picture(pixels, paint) {
  const canvas = new OffscreenCanvas(pixels, pixels);
  paint(/** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext('2d')));
  return canvas.transferToImageBitmap();
}

/** @param {Mote} mote */
export function paintGround(mote) {
  const noise = mote.createNoise({ kind: 'simplex', octaves: 6, gain: 0.7, zeroToOne: true });
  const dirt = new ImageData(512, 512);
  noise.fill({ counts: [512, 512], step: [0.012, 0.012] }).forEach((value, i) => {
    dirt.data.set([10 + 36 * value, 16 + 48 * value, 30 + 54 * value, 255], 4 * i);
  });
  noise.dispose();

  const scale = 28; // pixels a metre
  return picture(SIDE * scale, (pen) => {
    pen.scale(scale, scale);
    pen.drawImage(
      picture(512, (small) => small.putImageData(dirt, 0, 0)),
      0,
      0,
      SIDE,
      SIDE,
    );
    pen.fillStyle = '#0003';
    for (let i = 0; i < SIDE; i += 2) {
      pen.fillRect(i, 0, 0.06, SIDE);
      pen.fillRect(0, i, SIDE, 0.06);
    }

    const walls = new Path2D();
    for (const wall of WALLS) walls.rect(...wall);
    Object.assign(pen, { strokeStyle: '#6fb4e0', lineWidth: 0.16, lineJoin: 'round' });
    pen.strokeRect(0, 0, SIDE, SIDE);
    Object.assign(pen, { shadowColor: '#3aa0ff', shadowBlur: scale });
    pen.stroke(walls);
    Object.assign(pen, { fillStyle: '#0c1420', shadowColor: 'transparent' });
    pen.fill(walls);
  });
}

/**
 * A creature of radius 1 that faces +x, in a picture 4 across.
 * @type {(skin: string, head: string, eyes: string, stride: number) => ImageBitmap}
 */
export function paintCreature(skin, head, eyes, stride) {
  return picture(64, (pen) => {
    /** @type {(color: string, x: number, y: number, width: number, height: number) => void} */
    const blob = (color, x, y, width, height) => {
      pen.fillStyle = color;
      pen.beginPath();
      pen.ellipse(x, y, width, height, 0, 0, 2 * Math.PI);
      pen.fill();
    };

    pen.setTransform(16, 0, 0, 16, 32, 32);
    blob('#0005', 0, 0, 1.15, 1.3);
    for (const side of [-1, 1]) blob(skin, 0.7 + 0.3 * stride * side, 0.75 * side, 0.8, 0.26);
    blob(skin, -0.1, 0, 0.65, 1.05);
    blob(head, 0.15, 0, 0.6, 0.56);
    for (const side of [-1, 1]) blob(eyes, 0.52, 0.24 * side, 0.15, 0.15);
  });
}
