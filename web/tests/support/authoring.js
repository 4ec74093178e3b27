// The playground's modules that need no browser, in one, for vite to load into Node.
export * from '../../playground/src/panel/kinds.ts';
export * from '../../playground/src/panel/numbers.ts';
export * from '../../playground/src/panel/ramp.ts';
export * from '../../playground/src/scene/additions.ts';
export * from '../../playground/src/scene/fields.ts';
export * from '../../playground/src/scene/grids.ts';
export * from '../../playground/src/scene/scene.ts';
