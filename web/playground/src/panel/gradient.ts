// The gradient editor.
import { el } from '../dom.ts';
import { colorControl } from './color.ts';
import { isColor, toHex, toLinear } from './colors.ts';
import type { Binding, Part } from './parts.ts';
import { colorAt, newColor } from './ramp.ts';
import { stopsEditor, type RampKind } from './stops.ts';

// CSS blends colours differently from the engine, so it is given many that lie close together.
const SAMPLES = 64;

export function gradientEditor(binding: Binding): Part {
  const picture = el('div', { class: 'picture' });
  const kind: RampKind = {
    name: 'gradient',
    noun: 'stop',
    isValue: isColor,
    picture,
    draw(ramp) {
      const colors = Array.from({ length: SAMPLES + 1 }, (_, i) =>
        toHex(colorAt(ramp, i / SAMPLES)),
      );
      picture.style.setProperty('--colors', colors.join());
    },
    drawHandle({ style }, color) {
      style.setProperty('--color', toHex(toLinear(color)).slice(0, 7));
    },
    valueAt: newColor,
    raise: (color) => color,
    controls: (color) => [colorControl(color)],
  };
  return stopsEditor(kind, binding);
}
