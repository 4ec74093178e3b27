// What a sim, or a read-back of one, says of a system's particles.
import { mote_event, mote_points } from './generated/c.ts';
import type { Vec3 } from './types.ts';
import type { Heap } from './wasm/heap.ts';
import { array } from './wasm/layout.ts';

/** Something that happened to a particle, in world space. The particle may have died since. */
export interface ParticleEvent {
  /** A number is one that the scene raised. */
  kind: 'birth' | 'death' | 'collision' | number;
  id: number;
  time: number;
  position: Vec3;
  velocity: Vec3;

  /** Of a collision's surface; otherwise 0. */
  normal: Vec3;
}

/** Since the sim was created. */
export interface Totals {
  births: number;

  /** Spawns lost because the system was full. */
  dropped: number;

  /** Particles removed because a value became infinite or NaN. */
  nonFinite: number;

  /** Crowd agents moved out of a wall, or back onto the map. */
  relocated: number;

  /** Values that its kernels scattered that were too large, or not numbers. */
  saturated: number;

  /** Events lost to `max_events`. */
  droppedEvents: number;
}

const FIRST_BUILT_IN_EVENT = 32;
const BUILT_IN_EVENTS = ['birth', 'death', 'collision'] as const;

/** @internal */
export function readEvents(heap: Heap, points: number): ParticleEvent[] {
  const { events, eventCount, eventStride } = mote_points.read(heap, points);
  return array(mote_event, eventCount, eventStride)
    .read(heap, events)
    .map(({ number, ...event }) => ({
      kind: BUILT_IN_EVENTS[number - FIRST_BUILT_IN_EVENT] ?? number,
      ...event,
    })) as ParticleEvent[];
}

/** @internal */
export function readTotals(heap: Heap, at: number): Totals {
  const points = mote_points.read(heap, at);
  return {
    births: Number(points.births),
    dropped: Number(points.dropped),
    nonFinite: Number(points.nonFinite),
    relocated: Number(points.relocated),
    saturated: Number(points.saturated),
    droppedEvents: Number(points.droppedEvents),
  };
}
