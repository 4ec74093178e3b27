// Keeps a bounded number of snapshots: close together near the present, and sparser further off.
import { MoteError, type Sim } from 'mote-engine';

const MAX_SNAPSHOTS = 48;
const MAX_BYTES = 256 * 2 ** 20;
const MIN_GAP = 0.25; // seconds of sim time

interface Snapshot {
  time: number;
  bytes: Uint8Array<ArrayBuffer>;
}

export class History {
  /** An edit or the pointer has taken the sim off the course that its scene gives from time 0. */
  hasDiverged = false;
  readonly #snapshots: Snapshot[] = [];
  #savedAt = -Infinity;
  #savingTime = 0;

  /** Saves the sim, unless that would make saving take more than `share` of the wall-clock time. */
  save(sim: Sim, share: number): void {
    const start = performance.now();
    const { time } = sim;
    if (this.hasDiverged || !(share * (start - this.#savedAt) > this.#savingTime)) return;
    if (this.#snapshots.some((snapshot) => Math.abs(snapshot.time - time) < MIN_GAP)) return;

    try {
      this.#snapshots.push({ time, bytes: sim.save() });
    } catch (error) {
      // A sim with no snapshots rewinds from time 0.
      if (!(error instanceof MoteError)) throw error;
      this.#savedAt = Infinity;
      return;
    }
    this.#snapshots.sort((a, b) => a.time - b.time);
    while (this.#snapshots.length > MAX_SNAPSHOTS || this.#bytes() > MAX_BYTES)
      this.#dropLeastImportant(time);

    this.#savedAt = performance.now();
    this.#savingTime = this.#savedAt - start;
  }

  /** Restores the last snapshot up to `time`, if that is a shorter way there. */
  restore(sim: Sim, time: number): void {
    const last = this.#snapshots.findLast((snapshot) => snapshot.time <= time);
    if (last && (time < sim.time || (!this.hasDiverged && last.time > sim.time + MIN_GAP))) {
      sim.restore(last.bytes);
      this.hasDiverged = false;
    }
  }

  #bytes(): number {
    return this.#snapshots.reduce((sum, snapshot) => sum + snapshot.bytes.length, 0);
  }

  // A snapshot's importance is the gap that it would leave, relative to its distance from `now`.
  #dropLeastImportant(now: number): void {
    const importance = this.#snapshots.map(({ time }, index, all) => {
      const before = all[index - 1]?.time ?? time - MIN_GAP;
      const after = all[index + 1]?.time ?? Math.max(time, now);
      return (after - before) / (Math.abs(now - time) + MIN_GAP);
    });
    this.#snapshots.splice(importance.indexOf(Math.min(...importance)), 1);
  }
}
