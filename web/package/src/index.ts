// All that the package offers, but for mote-engine/three.
export { type Camera, pointUnder } from './camera.ts';
export type { OperatorInfo, ParameterInfo } from './catalog.ts';
export type { Effect, LiveParameter, SystemInfo } from './effect.ts';
export { MoteError, type Status } from './error.ts';
export type { LoadOptions, SceneSource } from './load.ts';
export { createMote, type GpuInfo, type Mote, type MoteOptions } from './mote.ts';
export type { ParticleEvent, Totals } from './particles.ts';
export { play, type Player, type PlayOptions } from './player.ts';
export type { Readback, RequestOptions } from './readback.ts';
export type { Cost, Sim, SimOptions } from './sim.ts';
export type { Backend, Column, Quat, Vec2, Vec3 } from './types.ts';
export type { Canvas, View, ViewOptions } from './view.ts';
