// The buttons for the microphone and for MIDI. Each shows only if the scene can use it, and only a
// press asks the browser for the device.
import { iconButton, setAttribute } from '../controls.ts';
import { messageOf } from '../errors.ts';
import { notifyError } from '../notices.ts';
import type { Microphone, Player } from './player.ts';

const KEPT_SAMPLES = 32_768;
const CONTROL_CHANGE = 0xb0;

async function openMicrophone(): Promise<Microphone> {
  // These are for calls, and would take music for noise.
  const audio = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
  const stream = await navigator.mediaDevices.getUserMedia({ audio });
  const context = new AudioContext();
  const analyser = new AnalyserNode(context, { fftSize: KEPT_SAMPLES });
  const source = context.createMediaStreamSource(stream);
  source.connect(analyser);

  const recent = new Float32Array(KEPT_SAMPLES);
  let readAt = context.currentTime;
  return {
    read() {
      const { currentTime, sampleRate } = context;
      const count = Math.min(Math.round((currentTime - readAt) * sampleRate), KEPT_SAMPLES);
      readAt = currentTime;
      analyser.getFloatTimeDomainData(recent);
      return { sampleRate, samples: recent.slice(KEPT_SAMPLES - count) };
    },
    close() {
      source.disconnect();
      for (const track of stream.getTracks()) track.stop();
      void context.close();
    },
  };
}

async function listenToMidi(player: Player): Promise<void> {
  if (!('requestMIDIAccess' in navigator)) throw new Error('this browser has none');
  const access = await navigator.requestMIDIAccess();
  const connect = (): void =>
    access.inputs.forEach((input) => {
      input.onmidimessage = ({ data }) => {
        const [status = 0, control = 0, value = 0] = data ?? [];
        if ((status & 0xf0) === CONTROL_CHANGE) player.setMidiControl(control, value / 127);
      };
    });
  access.onstatechange = connect;
  connect();
}

export function createInputButtons(player: Player): HTMLElement[] {
  const microphone = iconButton('microphone', 'Listen to the microphone', () => {
    if (player.microphone) {
      player.setMicrophone(null);
      return;
    }
    openMicrophone().then(
      (opened) => player.setMicrophone(opened),
      (error: unknown) => notifyError(`No microphone: ${messageOf(error)}`),
    );
  });
  const midi = iconButton('midi', 'Listen to MIDI', () => {
    listenToMidi(player).then(
      () => setAttribute(midi, 'aria-pressed', true),
      (error: unknown) => notifyError(`No MIDI: ${messageOf(error)}`),
    );
  });

  player.observe(() => {
    const { info } = player.runner;
    microphone.hidden = !info?.hasSound && !player.microphone;
    midi.hidden = !info?.hasMidi;
    setAttribute(microphone, 'aria-pressed', player.microphone !== null);
  });
  return [microphone, midi];
}
