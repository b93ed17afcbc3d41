// Times contenders in turns, so that a change in the machine's load hits them all alike.

/** Runs for about `milliseconds`, and gives the milliseconds that one operation took. */
export type Contender = (milliseconds: number) => number | Promise<number>;

/** One line of the report. Steplab should be `floor` times as fast as the fastest peer. */
export interface Row {
  readonly name: string;
  readonly floor: number;
  readonly prepare: (seed: number) => Contest | Promise<Contest>;
}

export interface Contest {
  readonly steplab: Contender;
  readonly peers: Readonly<Record<string, Contender>>;
  /** The same work in the engine alone, compiled for this machine. */
  readonly native?: Contender;
  /** Turning the same data into JSON and back. */
  readonly json?: Contender;
}

/** Long enough for V8 to optimize both JavaScript and wasm. */
const WARM_UP_MILLISECONDS = 1000;
const TURN_MILLISECONDS = 150;

/** Repeats an operation, sync or async, and checks the last result of each turn outside the timing. */
export function repeating<T>(operation: () => T | Promise<T>, check?: (result: T) => void): Contender {
  return async (milliseconds) => {
    const start = performance.now();
    for (let count = 1; ; count++) {
      const returned = operation();
      const result = returned instanceof Promise ? await returned : returned;
      const elapsed = performance.now() - start;
      if (elapsed < milliseconds) continue;
      check?.(result);
      return elapsed / count;
    }
  };
}

/** The median time of each contender over `rounds` turns. */
export async function inTurns(contenders: readonly Contender[], rounds: number): Promise<Map<Contender, number>> {
  for (const contender of contenders) await contender(WARM_UP_MILLISECONDS);
  const samples = new Map(contenders.map((contender) => [contender, [] as number[]]));
  for (let round = 0; round < rounds; round++) {
    for (const [contender, times] of samples) times.push(await contender(TURN_MILLISECONDS));
  }
  return new Map([...samples].map(([contender, times]) => [contender, median(times)]));
}

export function median(values: number[]): number {
  return values.sort((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

export function duration(milliseconds: number): string {
  if (Number.isNaN(milliseconds)) return "";
  const [value, unit] = milliseconds < 1 ? [milliseconds * 1000, "µs"] : [milliseconds, "ms"];
  return `${Number(value.toPrecision(3))} ${unit}`;
}
