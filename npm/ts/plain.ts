// Puts plain data in the form that npm/src/tape.rs describes. Whatever needs a rule of JSON's, or an error, it leaves
// to json.ts.

import { bytesOf } from "./bytes.js";
import { Letter, writeCount } from "./letters.js";

/** A payload past these is not plain. A cycle is past them too. */
const MAX_BYTES = 1 << 20;
const MAX_DEPTH = 100;
const MAX_MEMBERS = 64 * 64 - 1;

/** A text shorter than this has a count of one digit. */
const SHORT = 64;

/** Each function here takes the place to write at and gives the next place, or this. */
const NOT_PLAIN = MAX_BYTES;

/** Holds what {@link pack} last wrote. There is room past the limit for one member with short texts. */
export const packed = new Uint8Array(MAX_BYTES + 4 * SHORT);

let isPacking = false;

/** Gives the length, or `undefined` if `value` is not plain. A `value` of `undefined` is `null`. */
export function pack(value: unknown): number | undefined {
  // A getter in one payload may pass on another.
  if (isPacking) return undefined;
  isPacking = true;
  try {
    const length = writeValue(value, 0, 0);
    return length < NOT_PLAIN ? length : undefined;
  } catch {
    // A getter threw. It will again, where the error is worded.
    return undefined;
  } finally {
    isPacking = false;
  }
}

function writeValue(value: unknown, at: number, depth: number): number {
  if (typeof value === "number") return writeNumber(value, at);
  if (typeof value !== "string") return writeOther(value, at, depth);
  packed[at] = Letter.String;
  return writeText(value, at + 1);
}

function writeOther(value: unknown, at: number, depth: number): number {
  if (typeof value === "object" && value !== null) {
    if (depth === MAX_DEPTH || (value as { toJSON?: unknown }).toJSON !== undefined) return NOT_PLAIN;
    if (Array.isArray(value)) return writeItems(value, at, depth + 1);
    return value.constructor === Object ? writeMembers(value, at, depth + 1) : NOT_PLAIN;
  }
  packed[at] = value === true ? Letter.True : value === false ? Letter.False : Letter.Null;
  return typeof value === "boolean" || value === null || value === undefined ? at + 1 : NOT_PLAIN;
}

function writeItems(array: unknown[], first: number, depth: number): number {
  const { length } = array;
  packed[first] = Letter.Array;
  let at = writeCount(packed, first + 1, length);
  for (let index = 0; index < length && at < NOT_PLAIN; index++) at = writeValue(array[index], at, depth);
  return at;
}

function writeMembers(object: object, first: number, depth: number): number {
  let at = first + 3;
  let count = 0;
  for (const key in object) {
    // biome-ignore lint/suspicious/noPrototypeBuiltins: inside `for in`, V8 makes this spelling free
    if (!Object.prototype.hasOwnProperty.call(object, key) || ++count > MAX_MEMBERS) return NOT_PLAIN;
    at = writeText(key, at);
    if (at >= NOT_PLAIN) return NOT_PLAIN;
  }
  // The count was not known in time, so it always has two digits.
  packed[first] = Letter.Object;
  packed[first + 1] = 64 | (count & 63);
  packed[first + 2] = count >> 6;
  for (const key in object) {
    const value = (object as Record<string, unknown>)[key];
    if (value === undefined || at >= NOT_PLAIN) return NOT_PLAIN;
    at = writeValue(value, at, depth);
    count--;
  }
  // A getter may have deleted a member.
  return count === 0 ? at : NOT_PLAIN;
}

function writeNumber(number: number, at: number): number {
  if ((number | 0) !== number) return writeDigits(number, at);
  packed[at] = number < 0 ? Letter.Negative : Letter.Positive;
  return writeCount(packed, at + 1, Math.abs(number));
}

/** The engine would write the other numbers with an exponent, and an input is handed back as it was spelt. */
function writeDigits(number: number, at: number): number {
  const isPlain = Number.isSafeInteger(number) || (Math.abs(number) >= 1e-3 && Math.abs(number) < 1e7);
  packed[at] = Letter.Digits;
  return isPlain ? writeText(String(number), at + 1) : NOT_PLAIN;
}

function writeText(text: string, at: number): number {
  const { length } = text;
  if (length >= SHORT) return encodeText(text, at);
  const bytes = packed;
  let bits = 0;
  bytes[at] = length;
  for (let index = 0; index < length; index++) {
    const unit = text.charCodeAt(index);
    bits |= unit;
    bytes[at + 1 + index] = unit;
  }
  return bits < 128 ? at + 1 + length : encodeText(text, at);
}

function encodeText(text: string, first: number): number {
  if (text.length > MAX_BYTES || /\p{Surrogate}/u.test(text)) return NOT_PLAIN;
  const encoded = bytesOf(text);
  const at = writeCount(packed, first, encoded.length);
  if (at + encoded.length >= NOT_PLAIN) return NOT_PLAIN;
  packed.set(encoded, at);
  return at + encoded.length;
}
