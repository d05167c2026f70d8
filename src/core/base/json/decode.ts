type Encoding = "utf-8" | "utf-16le" | "utf-16be";

interface Decoded {
  text: string;
  encoding: Encoding;
  /** Where in `text` the first byte stands that is not valid in the encoding. */
  badOffset?: number;
}

const strictUtf8 = new TextDecoder("utf-8", { fatal: true });
const encoder = new TextEncoder();

export function detectEncoding([first, second]: Uint8Array): Encoding {
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return "utf-16le";
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return "utf-16be";
  return "utf-8";
}

/** Drops a byte-order mark. Never guesses a legacy code page, because a wrong guess changes words. */
export function decode(bytes: Uint8Array): Decoded {
  const encoding = detectEncoding(bytes);
  try {
    const decoder = encoding === "utf-8" ? strictUtf8 : new TextDecoder(encoding, { fatal: true });
    return { text: decoder.decode(bytes), encoding };
  } catch {
    const text = new TextDecoder(encoding).decode(bytes);
    return { text, encoding, badOffset: Math.max(0, text.indexOf("\uFFFD")) };
  }
}

export function encode(text: string): Uint8Array {
  return encoder.encode(text);
}
