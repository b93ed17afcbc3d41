// Makes JavaScript values of a tape that the engine wrote. npm/src/tape.rs describes the format.

import type { Json } from "./json.js";
import { Letter } from "./letters.js";

/** Recent short names. V8 has to look a new string up before it can serve as a key, which costs more than a member. */
const names = new Array<string>(256).fill("");

export class TapeReader {
  readonly #text: string;
  readonly #pool: Json[];
  readonly #keys: string[] = [];
  #at: number;
  #pooled = 0;
  /** Some key, such as `__proto__`, would meet an inherited property if it were assigned. */
  #hasInheritedKey = false;

  /** `answer` is a letter, the pool and the tape. */
  constructor(answer: string) {
    const end = answer.indexOf("\n");
    this.#text = answer;
    this.#pool = end === "O[0]".length ? [] : JSON.parse(answer.slice(1, end));
    this.#at = end + 1;
  }

  get isDone(): boolean {
    return this.#at === this.#text.length;
  }

  /** All that has not been read. */
  rest(): string {
    return this.#text.slice(this.#at);
  }

  count(): number {
    let count = 0;
    for (let shift = 0; ; shift += 6) {
      const digit = this.#text.charCodeAt(this.#at++);
      count |= (digit & 63) << shift;
      if (digit < 64) return count;
    }
  }

  value(): Json {
    const letter = this.#text.charCodeAt(this.#at++);
    switch (letter) {
      case Letter.Positive:
        return this.count();
      case Letter.String:
        return this.#string(this.count());
      case Letter.Object:
        return this.#object(this.count());
      case Letter.Array:
        return this.#array(this.count());
      case Letter.Pooled:
        return this.#pool[++this.#pooled];
      case Letter.Negative:
        return -this.count();
      default:
        return letter === Letter.Null ? null : letter === Letter.True;
    }
  }

  /** A string that is to serve as a key. */
  name(): string {
    const text = this.#text;
    const first = this.#at + 2;
    if (text.charCodeAt(first - 2) !== Letter.String) return this.#checked(this.value());
    const length = text.charCodeAt(first - 1);
    const hash =
      (length * 37 + text.charCodeAt(first + (length >> 1) - 1) * 11 + text.charCodeAt(first + length - 1)) & 255;
    const known = names[hash] as string;
    this.#at = first + length;
    if (known.length === length && text.startsWith(known, first)) return known;
    const name = this.#checked(text.slice(first, this.#at));
    if (!this.#hasInheritedKey) names[hash] = name;
    return name;
  }

  #checked(name: string): string {
    this.#hasInheritedKey ||= name in Object.prototype;
    return name;
  }

  #string(length: number): string {
    this.#at += length;
    return this.#text.slice(this.#at - length, this.#at);
  }

  #array(length: number): Json[] {
    const array: Json[] = [];
    for (let index = 0; index < length; index++) array.push(this.value());
    return array;
  }

  #object(length: number): object {
    const object: Record<string, Json> = {};
    for (let index = 0; index < length; index++) {
      const place = this.count();
      const key = place === 0 ? this.#newKey() : (this.#keys[place - 1] as string);
      const value = this.value();
      if (!this.#hasInheritedKey) object[key] = value;
      else Object.defineProperty(object, key, { value, writable: true, enumerable: true, configurable: true });
    }
    return object;
  }

  #newKey(): string {
    const key = this.name();
    this.#keys.push(key);
    return key;
  }
}
