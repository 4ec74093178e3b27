// The scene that is open. It is saved after every change, so an example or a link becomes the
// visitor's own with its first edit.
import type { Scene } from './scene.ts';
import { saveScene, type Saved } from './store.ts';

export class Draft {
  /** Why the last save failed. */
  failure: unknown = null;
  #stored: Scene;
  #isSaving = false;

  constructor(
    public scene: Scene,
    public saved: Saved | null,
    private readonly onSave: (draft: Draft) => void,
  ) {
    this.#stored = scene;
  }

  get isUnsaved(): boolean {
    return this.scene !== this.#stored;
  }

  change(changes: Partial<Scene>): void {
    this.scene = { ...this.scene, ...changes };
    if (!this.#isSaving) void this.#save();
  }

  async #save(): Promise<void> {
    this.#isSaving = true;
    try {
      while (this.isUnsaved) {
        this.saved = await saveScene(this.scene, this.saved);
        this.#stored = this.saved.scene;
        this.failure = null;
        this.onSave(this);
      }
    } catch (error) {
      this.failure = error ?? new Error('the save was cancelled');
      this.onSave(this);
    }
    this.#isSaving = false;
  }
}
