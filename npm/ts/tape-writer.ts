// Collects payloads on a tape for the engine. npm/src/tape.rs describes the format.

import { bytesOf } from "./bytes.js";
import { HEADING_BYTES, Letter, writeCount } from "./letters.js";
import { packed } from "./plain.js";

/** Making a buffer costs as much as writing a small payload, so small tapes lie one after another in one. */
const SHARED_BYTES = 8192;

/** Up to here a loop copies sooner than a view and a call. */
const FEW_BYTES = 48;

let spare: TapeWriter | undefined;

export class TapeWriter {
  #bytes = new Uint8Array();
  #start = 0;
  #at = 0;

  /** An empty one, which is the caller's alone until it is finished. */
  static borrow(): TapeWriter {
    const writer = spare ?? new TapeWriter();
    spare = undefined;
    return writer;
  }

  /** What has been written. It never changes. */
  finish(): Uint8Array {
    const tape = this.#bytes.subarray(this.#start, this.#at);
    this.#start = this.#at;
    // A small tape must not keep a large buffer in memory.
    if (this.#bytes.length <= SHARED_BYTES) spare = this;
    return tape;
  }

  /** Takes the length that `pack` has just given, or else JSON. */
  payload(payload: number | string): void {
    if (typeof payload === "number") {
      this.#copy(packed, payload);
    } else {
      const encoded = bytesOf(payload);
      this.counted(Letter.Json, encoded.length);
      this.#copy(encoded, encoded.length);
    }
  }

  counted(letter: number, count: number): void {
    const bytes = this.#reserve(HEADING_BYTES);
    bytes[this.#at] = letter;
    this.#at = writeCount(bytes, this.#at + 1, count);
  }

  #copy(source: Uint8Array, length: number): void {
    const bytes = this.#reserve(length);
    const at = this.#at;
    if (length > FEW_BYTES) bytes.set(source.subarray(0, length), at);
    else for (let index = 0; index < length; index++) bytes[at + index] = source[index] as number;
    this.#at = at + length;
  }

  #reserve(more: number): Uint8Array {
    if (this.#at + more > this.#bytes.length) this.#move(more);
    return this.#bytes;
  }

  #move(more: number): void {
    const written = this.#bytes.subarray(this.#start, this.#at);
    this.#bytes = new Uint8Array(Math.max(SHARED_BYTES, 2 * written.length + more + HEADING_BYTES));
    this.#bytes.set(written);
    this.#start = 0;
    this.#at = written.length;
  }
}
