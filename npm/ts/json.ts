// Turns JavaScript values into the JSON text that crosses into the engine.

import { SteplabError } from "./errors.js";
import { refuseFlaws } from "./flaws.js";

/** A payload as JavaScript holds it. It is `any`, as `JSON.parse` gives it, so that tests can reach into it. */
// biome-ignore lint/suspicious/noExplicitAny: the shape of a payload is the user's to know
export type Json = any;

/** Stands in the text for a nested {@link RawJson} until `JSON.stringify` is done. No payload can guess it. */
const MARK = `raw-json-${Math.random().toString(36).slice(2)}`;

/** The texts that calls of {@link toJsonText} have met, and how many such calls are under way. */
const marked: string[] = [];
let depth = 0;

/** JSON text that is passed on as it is. See {@link rawJson}. */
export class RawJson {
  constructor(readonly text: string) {}

  toJSON(): unknown {
    const text = this.text.replace(/^\ufeff/, "");
    const parsed: unknown = JSON.parse(text);
    if (depth === 0) return parsed;
    // A line break in JSON is only ever white space.
    marked.push(text.replaceAll("\n", " "));
    return MARK;
  }
}

/** Stands for a payload, or a part of one, whose numbers JavaScript would round. */
export function rawJson(text: string): RawJson {
  if (typeof text !== "string") throw new TypeError("rawJson takes JSON text.");
  return new RawJson(text);
}

/** One line of JSON. It refuses what is not JSON with `code`, naming `what` and `whose` it was. `undefined` is `null`. */
export function toJsonText(value: unknown, code: string, what: string, whose?: string): string {
  const first = marked.length;
  depth++;
  try {
    refuseFlaws(value);
    const text = JSON.stringify(value ?? null) ?? "null";
    let next = first;
    return marked.length === first ? text : text.replaceAll(`"${MARK}"`, () => marked[next++] ?? "null");
  } catch (thrown) {
    const reason = thrown instanceof RangeError ? "it is too deep or too large" : (thrown as Error).message;
    throw new SteplabError(code, `${what}${whose === undefined ? "" : ` "${whose}"`} is not JSON: ${reason}`);
  } finally {
    depth--;
    if (marked.length > first) marked.length = first;
  }
}

/** The same, but raw JSON is passed on exactly, for the engine to read and to word the errors of. */
export function payloadText(value: unknown, code: string, what: string): string {
  return value instanceof RawJson ? value.text : toJsonText(value, code, what);
}

/** Options that the engine reads. It takes empty text for none. */
export function optionsText(options: object | undefined, code = "InvalidOption", what = "An option"): string {
  return options === undefined ? "" : toJsonText(options, code, what);
}
