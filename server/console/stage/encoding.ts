// The encodings that the command line reads, told apart in the same way.

function wideEncoding([a, b, c, d]: Uint8Array): string | undefined {
  if ((a === 0xff && b === 0xfe) || (a && b === 0 && c && d === 0)) return 'utf-16le';
  return (a === 0xfe && b === 0xff) || (a === 0 && b && c === 0 && d) ? 'utf-16be' : undefined;
}

/** Converts UTF-16, with or without a byte order mark, and leaves anything else as it is. */
export function asUtf8(bytes: Uint8Array): Uint8Array {
  const encoding = wideEncoding(bytes);
  return encoding ? new TextEncoder().encode(new TextDecoder(encoding).decode(bytes)) : bytes;
}
