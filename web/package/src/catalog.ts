// Describes the built-in operators, for editors.
import { mote_operator_info, mote_parameter_info } from './generated/c.ts';
import type { Resource } from './resource.ts';
import { array, u32 } from './wasm/layout.ts';

export interface ParameterInfo {
  name: string;

  /** A GLSL type, or color, gradient, choice, file, code or map. */
  type: string;

  /** As a scene would write it. */
  defaultValue: string;
  unit: string;
  choices: string[];
  help: string;

  /** Infinite where there is no limit. */
  min: number;
  max: number;
}

export interface OperatorInfo {
  name: string;

  /** Where a system can use it, such as `emit`. */
  lists: string[];
  help: string;
  parameters: ParameterInfo[];
}

const words = (text: string): string[] => text.split(' ').filter(Boolean);

/** @internal */
export function listOperators({ engine, pointer: context }: Resource): OperatorInfo[] {
  const { c, heap } = engine;
  const catalog = engine.call((error) => c.mote_catalog_create(context, error));
  const operators = heap
    .list(mote_operator_info, (i) => c.mote_catalog_operator(catalog, i))
    .map(({ name, lists, help, parameters, parameterCount }) => ({
      name,
      lists: words(lists),
      help,
      parameters: array(u32, parameterCount)
        .read(heap, parameters)
        .map((at) => mote_parameter_info.read(heap, at))
        .map((parameter) => ({ ...parameter, choices: words(parameter.choices) })),
    }));

  c.mote_catalog_destroy(catalog);
  return operators;
}
