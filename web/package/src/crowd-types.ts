// What a crowd takes and gives.
import type { Vec2 } from './types.ts';

/** A handle, which stops matching once its agent is removed. */
export type Agent = bigint;

/** The cell in column c and row r covers [c, c + 1) by [r, r + 1), times the crowd's `cell`. */
export interface CrowdMap {
  width: number;
  height: number;

  /** Row after row: 0 for a wall, 1 for open ground (the default), and up to 64 for slow ground. */
  costs?: ArrayLike<number>;
}

export interface CrowdOptions {
  /** Open ground of 128 by 128 cells by default. */
  map?: CrowdMap;

  /** The side of a cell; 1 m by default. */
  cell?: number;

  /** The most agents at one time; 65,536 by default. */
  capacity?: number;

  /** Of each group that does not give its own; 4 m/s and 0.2 m by default. */
  speed?: number;
  radius?: number;

  /** Up to 32. The agents of a group share their radius, their goals and a default speed. */
  groups?: readonly { speed?: number; radius?: number }[];

  /** Agents per square metre; 2.5 by default. */
  maxDensity?: number;

  /** The steering limit in m/s²; by default, enough to turn within a cell. */
  acceleration?: number;

  /** The extra route cost of a full cell, as a multiple of its cost; up to 16. */
  congestion?: number;

  /** Agents slow down as density rises. */
  pedestrians?: boolean;

  /** Agents' discs push each other apart. */
  contacts?: boolean;

  /** How many cells a step may process when it rebuilds routes. */
  routeBudget?: number;

  /** Of the pressure solver; more enforce `maxDensity` more firmly. */
  iterations?: number;

  /** How many seconds ahead agents look, to steer round each other and never overlap. */
  anticipation?: number;

  /** How many floats each agent carries for you, such as its health; up to 32. */
  attributeCount?: number;
}

/** Every spot within `radius` of a rectangle, unless a wall is in between. */
export interface Goal {
  position: Vec2;

  /** The rectangle's width and height; by default the goal is a disc. */
  extent?: Vec2;
  radius?: number;

  /** The only group that heads for this goal; by default, all do. */
  group?: number;

  /** Removes agents on arrival. */
  exit?: boolean;
}

export interface Order {
  /** `go` arrives in formation and then holds. `none` goes back to the group's goals. */
  kind: 'go' | 'hold' | 'velocity' | 'none';

  /** For `go`. By default, the formation's spacing suits its agents. */
  position?: Vec2;
  waypoints?: readonly Vec2[];
  spacing?: number;

  /** For `velocity`. */
  velocity?: Vec2;
}

export interface AgentState {
  /** One in a wall or off the map is moved to the nearest free cell. */
  position: Vec2;
  velocity: Vec2;

  /** The walking speed; by default, its group's. */
  speed: number;

  /** Heavier agents yield less to pressure, contacts and pushes. */
  mass: number;
  group: number;

  /** For queries; from 0 to 31. */
  team: number;

  /** 0 for its group's. */
  radius: number;
}

/** Parallel arrays, with a row for each agent. */
export interface Agents {
  count: number;
  handles: BigUint64Array;
  x: Float32Array;
  y: Float32Array;
  vx: Float32Array;
  vy: Float32Array;
  groups: Int32Array;
  teams: Int32Array;
  radii: Float32Array;

  /** Yours to write, and 0 for a new agent. A sim's crowd has its system's columns instead. */
  attributes: Float32Array[];
}

export interface Arrival {
  /** Already removed, if the goal is an exit. */
  agent: Agent;

  /** An index into the list last given to `setGoals`, or -1 for an order carried out. */
  goal: number;
}

export interface CrowdQuery {
  /** To agents' centres; by default there is no limit. */
  radius?: number;

  /** By default, all. */
  teams?: readonly number[];
  except?: Agent;

  /** Leaves out agents with a wall in between. */
  inSight?: boolean;
}

export interface CrowdHit {
  /** Null for a wall. */
  agent: Agent | null;
  point: Vec2;
  distance: number;
}

export interface CrowdSample {
  /** 0 in a wall or off the map, where the other fields are 0 too. */
  cost: number;

  /** Agents per square metre, at the last step. */
  density: number;

  /** From 0 to 1: the share of their steering that agents here lose to crowding. */
  pressure: number;

  /** To the group's goal, in metres times cost; infinite if it cannot be reached. */
  distance: number;

  /** The route's direction: a unit vector, or zero where the route ends. */
  heading: Vec2;
}
