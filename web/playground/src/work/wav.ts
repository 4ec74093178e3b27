// Has the browser decode a sound, and writes it as the 16-bit WAV that the engine reads.
const SAMPLE_RATE = 44_100;
const HEADER_SIZE = 44;

export async function toWav(file: Blob): Promise<{ blob: Blob; seconds: number }> {
  const decoder = new OfflineAudioContext(1, 1, SAMPLE_RATE);
  const sound = await decoder.decodeAudioData(await file.arrayBuffer());
  const channels = sound.numberOfChannels;
  const samples = new Int16Array(sound.length * channels);
  for (let channel = 0; channel < channels; channel++)
    sound.getChannelData(channel).forEach((sample, frame) => {
      samples[frame * channels + channel] = Math.round(32767 * Math.min(Math.max(sample, -1), 1));
    });

  const size = samples.byteLength;
  const format = [16, 1 | (channels << 16), SAMPLE_RATE, 2 * channels * SAMPLE_RATE];
  const blob = new Blob([
    'RIFF',
    Uint32Array.of(HEADER_SIZE - 8 + size),
    'WAVEfmt ',
    Uint32Array.of(...format, (2 * channels) | (16 << 16)),
    'data',
    Uint32Array.of(size),
    samples,
  ]);
  return { blob, seconds: sound.duration };
}
