// Orders pieces of data so that gzip, which looks back only 32 KB for a repeat, finds more of them.

/** How far back a repeat counts: a little less than gzip's reach, since the next piece takes up room too. */
const WINDOW_BYTES = 30_000;
/** Pieces are compared by their runs of this many bytes. */
const RUN_BYTES = 6;
/** A run that more pieces hold is always at hand. */
const MAX_HOLDERS = 1000;
/** Below 1, a large piece goes before a small one that has as great a share of its runs in the window. */
const SIZE_EXPONENT = 0.7;
/** Above 0, a run counts for more the fewer pieces hold it. */
const RARITY_EXPONENT = 0.3;

interface Piece {
  readonly index: number;
  readonly length: number;
  /** Those that other pieces hold too. */
  runs: Run[];
  /** Scales what its runs add to its score while they are in the window. */
  weight: number;
  score: number;
}

interface Run {
  readonly holders: Piece[];
  /** How many of them are in the window. */
  inWindow: number;
}

/** The indexes of the pieces. Each is followed by the one that best repeats what has gone just before. */
export function orderBySimilarity(data: readonly Buffer[]): number[] {
  const waiting = new Set(describe(data));
  const window: Piece[] = [];
  const order = [];
  let windowBytes = 0;
  for (let next = best(waiting); next; next = best(waiting)) {
    waiting.delete(next);
    order.push(next.index);
    window.push(next);
    windowBytes += move(next, 1);
    while (windowBytes > WINDOW_BYTES && window.length > 1) windowBytes += move(window.shift() as Piece, -1);
  }
  return order;
}

function describe(data: readonly Buffer[]): Piece[] {
  const runs = new Map<number, Run>();
  const pieces = data.map((bytes, index) => {
    const piece: Piece = { index, length: bytes.length, runs: [], weight: 0, score: 0 };
    for (let at = 0; at + RUN_BYTES <= bytes.length; at++) {
      const key = bytes.readUIntLE(at, RUN_BYTES);
      const run = runs.get(key) ?? { holders: [], inWindow: 0 };
      if (run.holders.at(-1) === piece) continue;
      runs.set(key, run);
      run.holders.push(piece);
      piece.runs.push(run);
    }
    return piece;
  });
  for (const piece of pieces) {
    piece.runs = piece.runs.filter(({ holders }) => holders.length > 1 && holders.length <= MAX_HOLDERS);
    piece.weight = piece.runs.reduce((sum, run) => sum + rarity(run), 1) ** -SIZE_EXPONENT;
  }
  return pieces;
}

function rarity({ holders }: Run): number {
  return holders.length ** -RARITY_EXPONENT;
}

function best(pieces: Iterable<Piece>): Piece | undefined {
  let best: Piece | undefined;
  for (const piece of pieces) if (!best || piece.score > best.score) best = piece;
  return best;
}

/** Takes a piece into the window (1) or out of it (-1), and gives the change in the window's size. */
function move(piece: Piece, direction: 1 | -1): number {
  for (const run of piece.runs) {
    const wasAtHand = run.inWindow > 0;
    run.inWindow += direction;
    const isAtHand = run.inWindow > 0;
    if (isAtHand === wasAtHand) continue;
    const change = direction * rarity(run);
    for (const holder of run.holders) holder.score += change * holder.weight;
  }
  return direction * piece.length;
}
