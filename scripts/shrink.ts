// Trunk's last step of a release build: makes the designer's wasm and glue small once they are compressed.

import { appendFileSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { run } from "./shell.js";
import { orderBySimilarity } from "./similarity.js";
import { FEATURE_FLAGS } from "./wasm.js";

const CUSTOM_SECTION = 0;
const CODE_SECTION = 10;
const FUNCTION_NAMES = 1;
/** The magic number and the version. */
const HEADER_BYTES = 8;

/** These passes, like inlining, save bytes that gzip would have saved, and leave it fewer repeats. */
const SKIPPED_PASSES = ["local-cse", "memory-packing", "merge-locals", "merge-similar-functions", "ssa-nomerge"];
const OPTIMIZER_FLAGS = [
  "-Oz",
  "--gufa",
  "-Oz",
  "--one-caller-inline-max-function-size=0",
  ...SKIPPED_PASSES.map((pass) => `--skip-pass=${pass}`),
  // The first kilobyte is the far end of the stack, which only an overflow reaches.
  "--low-memory-unused",
  // Alignment is only a hint, and loads and stores are more alike without it.
  "--dealign",
];

const COMMON_FLAGS = ["--strip-debug", "--strip-producers", "--enable-simd", ...FEATURE_FLAGS];

function shrinkWasm(file: string): void {
  const optimize = (flags: string[]) => run("wasm-opt", [file, "--output", file, ...flags, ...COMMON_FLAGS]);
  optimize(OPTIMIZER_FLAGS);
  const wasm = readFileSync(file);
  const imports = WebAssembly.Module.imports(new WebAssembly.Module(wasm)).filter(({ kind }) => kind === "function");
  const order = orderBySimilarity(functionBodies(wasm)).map((index) => imports.length + index);
  // wasm-opt takes an order only in the form of names. It writes compact code only at a shrink level.
  appendFileSync(file, namesThatSort(order));
  optimize(["--reorder-functions-by-name", "--shrink-level=2"]);
}

function functionBodies(wasm: Buffer): Buffer[] {
  let at = HEADER_BYTES;
  const readNumber = (): number => {
    const byte = wasm.readUInt8(at++);
    return byte < 128 ? byte : byte - 128 + 128 * readNumber();
  };
  const readBytes = () => {
    const length = readNumber();
    at += length;
    return wasm.subarray(at - length, at);
  };
  while (readNumber() !== CODE_SECTION) readBytes();
  const _sectionLength = readNumber();
  return Array.from({ length: readNumber() }, readBytes);
}

/** A name section under which the functions of these indexes sort in this order. */
function namesThatSort(order: readonly number[]): Buffer {
  const number = (value: number): number[] => (value < 128 ? [value] : [128 + (value % 128), ...number(value >> 7)]);
  const sized = (bytes: number[]) => [...number(bytes.length), ...bytes];
  const text = (value: string) => sized([...Buffer.from(value)]);
  const entries = [...order.entries()].sort(([, a], [, b]) => a - b);
  const names = entries.flatMap(([place, index]) => [...number(index), ...text(`f${String(place).padStart(7, "0")}`)]);
  const content = [...text("name"), FUNCTION_NAMES, ...sized([...number(order.length), ...names])];
  return Buffer.from([CUSTOM_SECTION, ...sized(content)]);
}

const { TRUNK_PROFILE, TRUNK_STAGING_DIR } = process.env;
if (TRUNK_PROFILE === "release" && TRUNK_STAGING_DIR) {
  for (const name of readdirSync(TRUNK_STAGING_DIR).filter((name) => name.startsWith("steplab-web"))) {
    const file = join(TRUNK_STAGING_DIR, name);
    if (name.endsWith(".wasm")) shrinkWasm(file);
    else buildSync({ entryPoints: [file], outfile: file, allowOverwrite: true, minify: true });
  }
}
