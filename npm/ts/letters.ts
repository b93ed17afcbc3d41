/** What the values of a tape begin with. npm/src/tape.rs describes the format. */
export enum Letter {
  Null = 0x6e,
  True = 0x74,
  False = 0x66,
  Positive = 0x2b,
  Negative = 0x2d,
  String = 0x73,
  Array = 0x5b,
  Object = 0x7b,
  Digits = 0x64,
  Json = 0x6a,
  Pooled = 0x70,
}

/** The most bytes that a letter and a count take. */
export const HEADING_BYTES = 7;

/** Gives the place after it. */
export function writeCount(bytes: Uint8Array, first: number, count: number): number {
  let at = first;
  let rest = count;
  for (; rest >= 64; rest >>>= 6) bytes[at++] = 64 | (rest & 63);
  bytes[at] = rest;
  return at + 1;
}
