// Draws the text of a `text` emitter on a canvas, whose alpha is then its coverage.

export interface Lettering {
  text: string;
  font: string; // an installed family, with styles after colons; or the name of `file`
  file: Uint8Array<ArrayBuffer> | undefined;
  em: number;
  lineHeight: number;
  align: number;
}

const GENERIC = ['sans-serif', 'serif', 'monospace'];
let loadedFonts = 0;

function draw({ text, em, lineHeight, align }: Lettering, family: string, style = ''): ImageData {
  const canvas = new OffscreenCanvas(1, 1);
  const context = canvas.getContext('2d', { willReadFrequently: true });
  if (!context) throw new Error('there is no canvas');

  const lines = text.split('\n');
  const widthsIn = (families: string): number[] => {
    context.font = `${style} ${em}px ${families}`;
    return lines.map((line) => context.measureText(line).width);
  };

  // A browser puts another font in place of one that it lacks, and only the widths show that. For a
  // generic family, its choice is what was asked for.
  const before = (other: string): string => String(widthsIn(`${family}, ${other}`));
  if (!GENERIC.includes(family) && before('serif') !== before('monospace'))
    throw new Error(`the font ${family} is not installed, or lacks some of these characters`);

  const widths = widthsIn(family);
  const { font } = context;
  const widest = Math.max(...widths);
  canvas.width = widest + 2 * em;
  canvas.height = (lines.length - 1) * lineHeight + 3 * em;
  context.font = font;
  for (const [i, line] of lines.entries())
    context.fillText(line, em + align * (widest - (widths[i] ?? 0)), 2 * em + i * lineHeight);
  return context.getImageData(0, 0, canvas.width, canvas.height);
}

export async function drawText(wanted: Lettering): Promise<ImageData> {
  if (!('OffscreenCanvas' in globalThis)) throw new Error('only a browser has fonts');
  if (!wanted.file) {
    const [family = '', ...styles] = wanted.font.split(':');
    const unknown = styles.find((style) => !['bold', 'italic'].includes(style));
    if (unknown) throw new Error(`a browser knows the styles bold and italic, but not ${unknown}`);
    return draw(
      wanted,
      GENERIC.includes(family) ? family : JSON.stringify(family),
      styles.join(' '),
    );
  }

  // A page keeps its fonts in the document, and a worker in its global scope.
  const scope = globalThis as unknown as { document?: Document; fonts: FontFaceSet };
  const { fonts } = scope.document ?? scope;
  const face = await new FontFace(`mote-${loadedFonts++}`, wanted.file).load();
  fonts.add(face);
  try {
    return draw(wanted, face.family);
  } finally {
    fonts.delete(face);
  }
}
