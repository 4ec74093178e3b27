// Joins the open scene to the editor, the picture, the browser's storage and the page's address.
import type { OperatorInfo } from 'mote-engine';
import { messageOf } from './errors.ts';
import { clearNotices, notify, notifyError } from './notices.ts';
import type { Sidebar } from './sidebar.ts';
import type { Player } from './stage/player.ts';
import { findScene, fragmentOf, homeFragment, type Found } from './work/address.ts';
import { Draft } from './work/draft.ts';
import { BLANK_SCENE } from './work/examples.ts';
import type { Scene } from './work/scene.ts';
import { saveThumbnail } from './work/store.ts';

// Milliseconds.
const TYPING_PAUSE = 150;
const THUMBNAIL_DELAY = 1500;

const THUMBNAIL_SIZE = { width: 400, height: 250 };

export class Workspace extends EventTarget {
  draft = new Draft(BLANK_SCENE, null, () => undefined);
  #typingTimer: number | undefined;
  #thumbnailTimer: number | undefined;
  #visits = 0;

  constructor(
    private readonly player: Player,
    private readonly sidebar: Sidebar,
  ) {
    super();
    addEventListener('hashchange', () => void this.followAddress());
    addEventListener('beforeunload', (event) => {
      // A control's box writes to the scene when it is left.
      document.querySelector<HTMLElement>('[data-typing]:focus')?.blur();
      if (this.draft.isUnsaved) event.preventDefault();
    });
  }

  get scene(): Scene {
    return this.draft.scene;
  }

  /** Whether an edit has yet to reach the player. */
  get isTyping(): boolean {
    return this.#typingTimer !== undefined;
  }

  async followAddress(): Promise<void> {
    const visit = ++this.#visits;
    const goHome = async (): Promise<Found> => {
      const fragment = await homeFragment();
      if (visit === this.#visits) history.replaceState(null, '', fragment);
      return findScene(fragment);
    };

    let failure: unknown;
    const found = await (location.hash ? findScene(location.hash) : goHome()).catch(
      (error: unknown) => {
        failure = error;
        return goHome().catch(() => ({ scene: BLANK_SCENE, saved: null }));
      },
    );
    if (visit !== this.#visits) return;
    if (this.#mayLeave()) this.#open(found);
    if (failure) notifyError(failure);
  }

  /** Opens a scene that has no address yet, and saves it. */
  create(scene: Scene): void {
    if (!this.#mayLeave()) return;
    this.#visits++;
    history.pushState(null, '', '#');
    this.#open({ scene, saved: null });
    this.#change({});
  }

  async startEditor(operators: OperatorInfo[]): Promise<void> {
    const { createAuthoring } = await import('./editor/authoring.ts');
    this.sidebar.authoring = createAuthoring({
      ...this.sidebar.panes,
      operators,
      text: this.scene.text,
      onChange: (text, cause) => this.#edit(text, cause),
    });
    this.sidebar.showProblems(this.player.runner.problems);
  }

  rename(name: string): void {
    this.#change({ name });
  }

  /** A press of GPU is the visitor's word that a scene from a link may run there. */
  chooseBackend(backend: 'cpu' | 'gpu'): void {
    if (backend === 'gpu' && !this.scene.isTrusted) {
      if (this.draft.saved) this.#change({ isTrusted: true });
      else this.draft = this.#draftOf({ scene: { ...this.scene, isTrusted: true }, saved: null });
    }
    this.player.runner.backend = backend;
    this.#submit('tweak');
  }

  async importFiles(files: File[]): Promise<void> {
    const { importFiles } = await import('./work/imports.ts');
    const result = await importFiles(files, () => this.scene);
    if (result.kind === 'open') {
      const { scene, asMap } = result;
      this.create(scene);
      if (asMap)
        notify('Is the image a map?', {
          label: 'Put a crowd on it',
          run: () => this.create(asMap),
        });
      return;
    }

    const { authoring } = this.sidebar;
    if (result.text !== this.scene.text) authoring?.replace(result.text);
    this.#change({ text: result.text });
    for (const file of result.shaders) authoring?.addOperator('update', 'kernel', { file });
    this.#setFiles(result.files);
    notify(`Added ${files.map(({ name }) => name).join(', ')}`);
  }

  async updateThumbnail(): Promise<void> {
    const { saved } = this.draft;
    if (!saved || !this.player.hasPicture) return;

    // The scene itself is saved, and a gallery can do without the picture.
    const image = await this.player.screen.thumbnail(THUMBNAIL_SIZE);
    await saveThumbnail(saved.id, image).catch(() => undefined);
  }

  #mayLeave(): boolean {
    const question = `This browser could not save “${this.scene.name}”. Leave it, and lose your changes?`;
    return !this.draft.failure || confirm(question);
  }

  #open(found: Found): void {
    void this.updateThumbnail();
    this.#stopTyping();
    clearNotices();
    this.draft = this.#draftOf(found);
    this.player.open(this.scene);
    this.sidebar.authoring?.open(this.scene.text);
    this.#showFiles();
    this.#announce();
  }

  #draftOf({ scene, saved }: Found): Draft {
    let id = saved?.id;
    return new Draft(scene, saved, (draft) => {
      if (draft.failure)
        notifyError(
          `This browser could not save your changes: ${messageOf(draft.failure)}. Use Save.`,
        );
      if (draft !== this.draft) return;

      if (draft.saved && draft.saved.id !== id) {
        if (id)
          notify('This scene was deleted, or changed in another tab, so your edits go to a copy.');
        id = draft.saved.id;
        history.replaceState(null, '', fragmentOf('saved', id));
      }
      clearTimeout(this.#thumbnailTimer);
      this.#thumbnailTimer = window.setTimeout(() => void this.updateThumbnail(), THUMBNAIL_DELAY);
      this.#announce();
    });
  }

  #edit(text: string, cause: 'typing' | 'panel'): void {
    this.#change({ text });
    if (cause === 'panel') {
      this.#submit('tweak');
      return;
    }

    this.#stopTyping();
    this.#typingTimer = window.setTimeout(() => this.#submit('edit'), TYPING_PAUSE);
    this.#announce();
  }

  #stopTyping(): void {
    clearTimeout(this.#typingTimer);
    this.#typingTimer = undefined;
  }

  #submit(mode: 'open' | 'edit' | 'tweak'): void {
    this.#stopTyping();
    this.player.submit(this.scene, mode);
  }

  #setFiles(files: Scene['files']): void {
    this.#change({ files });
    this.#showFiles();
    this.#submit('open');
  }

  #showFiles(): void {
    const { draft } = this;
    this.sidebar.showFiles(draft.scene.files, (name) => {
      const { [name]: removed, ...rest } = draft.scene.files;
      const undo = (): void => {
        if (removed) this.#setFiles({ ...this.scene.files, [name]: removed });
        clearNotices();
      };
      this.#setFiles(rest);
      notify(`Removed ${name}`, { label: 'Undo', run: undo });
    });
  }

  #change(changes: Partial<Scene>): void {
    this.draft.change(changes);
    this.#announce();
  }

  #announce(): void {
    this.dispatchEvent(new Event('change'));
  }
}
