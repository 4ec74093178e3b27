// All that the package offers, but for mote-engine/three.
export { type Camera, pointUnder } from './camera.ts';
export type { OperatorInfo, ParameterInfo } from './catalog.ts';
export type { ColliderOptions, Colliders, ColliderShape, CollidersOptions } from './colliders.ts';
export type * from './crowd-types.ts';
export type { Crowd } from './crowd.ts';
export type { Drawing, DrawingOptions } from './drawing.ts';
export type { Effect, LiveParameter, SystemInfo } from './effect.ts';
export { MoteError, type Status } from './error.ts';
export type { Dots, Geometry, Light, Records, Solid, Texture } from './geometry.ts';
export type { LoadOptions, SceneSource } from './load.ts';
export { createMote, type GpuInfo, type Mote, type MoteOptions } from './mote.ts';
export type { Noise, NoiseGrid, NoiseOptions } from './noise.ts';
export type { ParticleEvent, Totals } from './particles.ts';
export { play, type Player, type PlayOptions } from './player.ts';
export type { Readback, RequestOptions } from './readback.ts';
export type { Cost, Sim, SimOptions } from './sim.ts';
export type { Backend, Column, Quat, Vec2, Vec3 } from './types.ts';
export type { Canvas, View, ViewOptions } from './view.ts';
