// The curve editor.
import { el } from '../dom.ts';
import { field } from '../scene/fields.ts';
import { tagged } from './color.ts';
import { numberBox } from './entry.ts';
import { clamp, roundUp, snap } from './numbers.ts';
import { live, type Binding, type Part } from './parts.ts';
import { curveAt } from './ramp.ts';
import { stopsEditor, type RampKind } from './stops.ts';

const SAMPLES = 120;

function svg<Tag extends keyof SVGElementTagNameMap>(tag: Tag): SVGElementTagNameMap[Tag] {
  return document.createElementNS('http://www.w3.org/2000/svg', tag);
}

export function curveEditor(binding: Binding): Part {
  const [graph, area, line] = [svg('svg'), svg('polygon'), svg('polyline')];
  graph.setAttribute('viewBox', '0 0 1 1');
  graph.setAttribute('preserveAspectRatio', 'none');
  graph.append(area, line);
  const picture = el('div', { class: 'picture', 'aria-hidden': true }, graph);

  let [low, high] = [0, 1];
  const heightOf = (value: number): number => clamp((value - low) / (high - low), 0, 1);
  const round = (value: number): number =>
    snap(value, 10 ** Math.floor(Math.log10((high - low) / 100)));

  const kind: RampKind = {
    name: 'curve',
    noun: 'point',
    isValue: (value) => typeof value === 'number',
    picture,
    draw(ramp, isDragging) {
      // The scale holds still under a drag, or the point would run from the pointer.
      if (!isDragging) {
        const values = ramp.stops.map(({ value }) => Number(value));
        const [least, most] = [Math.min(...values), Math.max(...values)];
        low = least < 0 ? -roundUp(-least) : 0;
        high = most > 0 ? roundUp(most) : 1;
      }

      const times = Array.from({ length: SAMPLES + 1 }, (_, i) => i / SAMPLES);
      const points = times.map((t) => `${t},${1 - heightOf(curveAt(ramp, t))}`).join(' ');
      line.setAttribute('points', points);
      area.setAttribute('points', `0,${1 - heightOf(0)} ${points} 1,${1 - heightOf(0)}`);
      Object.assign(picture.dataset, { low, high });
    },
    drawHandle({ style }, value) {
      style.top = `${(1 - heightOf(Number(value))) * 100}%`;
    },
    valueAt: (ramp, t, height) =>
      round(height === undefined ? curveAt(ramp, t) : low + height * (high - low)),
    raise: (value, height) => Math.max(round(Number(value) + height * (high - low)), low),
    controls(value, ramp, write) {
      const smooth = el('input', { type: 'checkbox', role: 'switch' });
      smooth.onchange = () => write({ ...ramp(), isStraight: !smooth.checked });
      return [
        tagged(
          'y',
          'Value',
          numberBox(field('value', 'float'), value, 0, () => high - low),
        ),
        live(el('label', { class: 'smooth' }, smooth, 'Smooth'), () => {
          smooth.checked = !ramp().isStraight;
        }),
      ];
    },
  };
  return stopsEditor(kind, binding);
}
