import { setTimeout as pause } from 'node:timers/promises';

const SLICE_MS = 10;

/** Cuts long work into slices, since all extensions share one thread. */
export class Pacer {
  private sliceStart = performance.now();

  /** Await this between steps. */
  async step(): Promise<void> {
    if (performance.now() - this.sliceStart < SLICE_MS) return;
    await pause(1);
    this.sliceStart = performance.now();
  }
}
