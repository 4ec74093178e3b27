// Plays the scene's sound in step with the picture.
import type { Player } from './player.ts';

const FURTHEST_DRIFT = 0.15; // seconds; past this the sound jumps to the picture's time

export function playSound(player: Player): void {
  let context: AudioContext | undefined;
  let file: Blob | undefined;
  let sound: AudioBuffer | null = null;
  let playing: { node: AudioBufferSourceNode; zero: number } | null = null;

  async function decode(wanted: Blob): Promise<void> {
    context ??= new AudioContext();
    const decoded = await context.decodeAudioData(await wanted.arrayBuffer());
    if (file === wanted) sound = decoded;
  }

  function follow(): void {
    const { info, source } = player.runner;
    const wanted = info?.audio ? source?.files[info.audio] : undefined;
    if (wanted !== file) {
      [file, sound] = [wanted, null];

      // The engine has already reported a file that is no sound.
      if (wanted) decode(wanted).catch(() => undefined);
    }

    const runs = player.isAdvancing && !document.hidden && context?.state === 'running';
    const now = context?.currentTime ?? 0;
    if (
      playing &&
      (!runs || !sound || Math.abs(now - playing.zero - player.goal) > FURTHEST_DRIFT)
    ) {
      playing.node.stop();
      playing = null;
    }
    if (playing || !runs || !context || !sound) return;

    const node = new AudioBufferSourceNode(context, { buffer: sound });
    node.connect(context.destination);
    node.start(0, player.goal);
    playing = { node, zero: now - player.goal };
  }

  // A browser keeps a page silent until the visitor has used it.
  for (const type of ['pointerdown', 'keydown'])
    addEventListener(type, () => void context?.resume(), { capture: true });
  document.addEventListener('visibilitychange', follow);
  player.observe(follow);
}
