// Bytes as base64, and back.

export function toBase64(blob: Blob): Promise<string> {
  const reader = new FileReader();
  reader.readAsDataURL(blob.slice());
  return new Promise((resolve, reject) => {
    reader.onload = () => resolve((reader.result as string).split(',')[1] ?? '');
    reader.onerror = () => reject(reader.error ?? new Error('a file could not be read'));
  });
}

export function fromBase64(text: string): Blob {
  return new Blob([Uint8Array.from(atob(text), (character) => character.charCodeAt(0))]);
}

export async function filesToBase64(files: Record<string, Blob>): Promise<Record<string, string>> {
  const encoded = Object.entries(files).map(
    async ([name, file]) => [name, await toBase64(file)] as const,
  );
  return Object.fromEntries(await Promise.all(encoded));
}
