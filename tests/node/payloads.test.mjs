// A payload means what JSON.stringify makes of it, whichever way it crosses into the engine and back.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createRequire } from "node:module";
import { test } from "node:test";
import { rawJson, Simulator, StateMachine } from "steplab";

const echo = new StateMachine({
  StartAt: "Echo",
  States: { Echo: { Type: "Task", Resource: "arn:aws:lambda:us-east-1:123456789012:function:echo", End: true } },
});

/** Gives `payload` as an input and as a result, and compares each value that comes out with JSON's own round trip. */
async function check(payload) {
  const text = JSON.stringify(payload);
  let given;
  const handlers = {
    Echo(input) {
      given = input;
      return payload;
    },
  };
  const { output, outputText, history } = await echo.run(payload, { handlers });
  for (const value of [given, output, JSON.parse(outputText)]) {
    assert.deepEqual(value, JSON.parse(text));
    assert.equal(JSON.stringify(value), text);
  }
  assert.equal(history[0].executionStartedEventDetails.input, text);
  assert.equal(history.at(-1).executionSucceededEventDetails.output, outputText);
}

const NUMBERS = [
  0,
  -0,
  63,
  64,
  -1,
  4095,
  4096,
  2 ** 28 - 1,
  2 ** 28,
  -(2 ** 28),
  -(2 ** 28) - 1,
  2 ** 31 - 1,
  2 ** 31,
  -(2 ** 31),
  2 ** 53 - 1,
  2 ** 60,
  1e21,
  1e-7,
  1e-4,
  0.001,
];
const PIECES = ["a", "key", "é", "😀", '"', "\\", "\n", "\0", "\x7f", "\ufeff", "0", "17", "x".repeat(60), "__proto__"];

function generator(seed) {
  let state = seed;
  const below = (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
  const pick = (choices) => choices[below(choices.length)];
  const several = (most, make) => Array.from({ length: below(most + 1) }, make);
  const text = () => several(3, () => pick(PIECES)).join("");
  const scalars = [text, () => pick(NUMBERS), () => (below(2e6) - 1e6) / 100, () => pick([null, true, false])];
  const value = (depth) => {
    if (depth === 0 || below(3) === 0) return pick(scalars)();
    const child = () => (below(20) === 0 ? undefined : value(depth - 1));
    return below(2) ? several(5, child) : Object.fromEntries(several(6, () => [text(), child()]));
  };
  return () => value(4);
}

test("generated payloads cross unchanged", async () => {
  const next = generator(1);
  for (let count = 0; count < 1500; count++) await check(next());
});

const nested = (depth) => (depth === 0 ? 1 : [nested(depth - 1)]);
const wide = (count) => Object.fromEntries(Array.from({ length: count }, (_, index) => [`key${index}`, index]));

for (const [name, payload] of Object.entries({
  "a date": { first: "plain", second: new Date(0) },
  "toJSON on a plain object and on an array": [{ toJSON: () => 1 }, Object.assign([2], { toJSON: () => 3 })],
  "boxed values": [Object(1), Object("a"), Object(false)],
  "functions and symbols": { a: () => 1, b: Symbol(), c: [() => 1, Symbol()] },
  "an instance, an heir and an orphan": [new URIError("a"), Object.create({ a: 1 }), Object.create(null)],
  "keys that Object.prototype has": JSON.parse('[{"__proto__":{"a":1},"toString":2},{"__proto__":3,"constructor":4}]'),
  "holes in an array": new Array(3),
  "more keys than have numbers": wide(9000),
  "the deepest plain array": nested(100),
  "a deeper one": nested(500),
  "a text of 250,000 bytes": "é".repeat(125_000),
})) {
  test(`${name} cross as in JSON`, () => check(payload));
}

test("a payload is read when its handler returns, though the same object is returned again", async () => {
  const each = new StateMachine({
    StartAt: "Each",
    States: { Each: { Type: "Map", ItemProcessor: JSON.parse(echo.definition), End: true } },
  });
  const shared = {};
  const items = Array.from({ length: 3000 }, (_, index) => index);
  const { output, visits } = await each.run(items, { handlers: { Echo: (index) => Object.assign(shared, { index }) } });
  assert.deepEqual(
    output,
    items.map((index) => ({ index })),
  );
  assert.deepEqual(visits[0].output, output);
});

test("runs that take turns keep their own replies, for their histories too", async () => {
  const handlers = { Echo: async (input) => ({ input, padding: "x".repeat(input % 700) }) };
  const results = await Promise.all(Array.from({ length: 1000 }, (_, index) => echo.run(index, { handlers })));
  for (const [index, { output, visits }] of results.entries()) {
    assert.deepEqual([output, visits[0].output], Array(2).fill(await handlers.Echo(index)));
  }
});

test("a getter in a result may pass on another payload", async () => {
  const simulator = new Simulator();
  const result = {
    before: "a",
    get other() {
      return simulator.start(echo, { inner: rawJson("1.0"), list: [1] }, { name: "other" }).name;
    },
    after: "b",
  };
  const execution = simulator.start(echo, {}, { handlers: { Echo: () => result } });
  await simulator.settle();
  assert.deepEqual(execution.output, { before: "a", other: "other", after: "b" });
  assert.deepEqual(simulator.pending()[0].input, { inner: 1, list: [1] });
});

test("an input that no state has changed keeps its spelling, and is read as that spelling is", async () => {
  const passing = (state) => new StateMachine({ StartAt: "A", States: { A: { Type: "Pass", End: true, ...state } } });
  for (const text of ['{"a":0.0001}', '{"a":-0}', "[\n1e2]"]) {
    const { output, outputText } = await passing({}).run(rawJson(text));
    assert.deepEqual([outputText, output], [text, JSON.parse(text)]);
  }
  assert.equal((await passing({ Result: 5 }).run(rawJson(" 5 "))).outputText, "5");
});

test("a long output's text is exact, whatever becomes of the output", async () => {
  const padding = JSON.stringify("é\n\x7f".repeat(400));
  for (const member of ['"a":1', '"a":1.0', '"a":9007199254740993', '"7":1', '"__proto__":1']) {
    const text = `{"padding":${padding},${member}}`;
    const result = await echo.run({}, { handlers: { Echo: () => rawJson(text) } });
    delete result.output.padding;
    assert.deepEqual([result.outputText, { ...result }.outputText], [text, text]);
  }
});

test("half a character is refused, in a key or a value", async () => {
  for (const input of [{ a: "\ud83d" }, { "\ude00": 1 }, ["\ud83d", "\ude00"]]) {
    await assert.rejects(echo.run(input), { code: "InvalidExecutionInput" });
  }
});

const inNode = (flags, script) =>
  execFileSync(process.execPath, [...flags, "--print", script, createRequire(import.meta.url).resolve("steplab")], {
    encoding: "utf8",
  }).trim();

test("outputs are made where Object.prototype is frozen", () => {
  const script = `
    Object.freeze(Object.prototype);
    const { StateMachine } = require(process.argv[1]);
    const machine = new StateMachine({ StartAt: "A", States: { A: { Type: "Succeed" } } });
    machine.run({ valueOf: 1 }).then(({ output }) => console.log(JSON.stringify(output))) && ""`;
  assert.equal(inNode([], script), '{"valueOf":1}');
});

test("loading the package leaves the process's string methods on V8's quick path", () => {
  const script = 'require(process.argv[1]); "".slice(0); %HasFastProperties(String.prototype)';
  assert.equal(inNode(["--allow-natives-syntax"], script), "true");
});
