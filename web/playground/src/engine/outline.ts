// Splits a scene's text into what is simulated and how it looks, to tell what an edit has changed.
import { parse } from 'yaml';
import { widenFov } from './lens.ts';

const DEFAULT_FOV = 35;

type Fields = Record<string, unknown>;

export class Outline {
  readonly hasPrewarm: boolean = false;
  readonly #camera: Fields = {};
  readonly #simulation: string;
  /** For the first name in a choice's path, the part of the scene that the choice depends on. */
  readonly #looks = new Map<string, string>();

  constructor(text: string) {
    try {
      const { camera, render, systems, ...rest } = parse(text, { logLevel: 'error' }) as Fields;
      const { exposure, background } = (render ?? {}) as Fields;
      const simulated = (systems as Fields[]).map(({ draw, ...system }) => {
        const look = [draw, background, exposure === undefined];
        this.#looks.set(String(system.name), JSON.stringify(look));
        return system;
      });
      this.#looks.set('camera', JSON.stringify([camera, this.#looks.get('camera')]));
      this.#looks.set('render', JSON.stringify([exposure, this.#looks.get('render')]));
      this.#simulation = JSON.stringify([rest, simulated]);
      this.#camera = { ...(camera as Fields) };
      this.hasPrewarm = Boolean(rest.prewarm);
    } catch {
      // The engine will say what is wrong. Until then, all of the scene counts as changed.
      this.#simulation = text;
      this.#looks.clear();
    }
  }

  simulatesAs(other: Outline): boolean {
    return this.#simulation === other.#simulation;
  }

  /** Settings that widen the scene's own camera. An automatic one is fitted to the picture. */
  widened(factor: number): string[] {
    const { projection, position, height, fov = DEFAULT_FOV } = this.#camera;
    if (factor === 1) return [];
    if (projection === 'orthographic')
      return typeof height === 'number' && height > 0 ? [`camera.height=${height * factor}`] : [];

    const isFixed = position !== undefined && typeof fov === 'number' && fov > 0 && fov < 179;
    return isFixed ? [`camera.fov=${widenFov(fov, factor)}`] : [];
  }

  /** Those of the renderer's choices for `earlier` that cannot override an edit. */
  keptChoices(earlier: Outline, choices: string[]): string[] {
    return choices.filter((choice) => {
      const owner = choice.slice(0, choice.indexOf('.'));
      return this.#looks.has(owner) && this.#looks.get(owner) === earlier.#looks.get(owner);
    });
  }
}
