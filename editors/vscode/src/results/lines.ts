const NEIGHBOURS = [-3, -2, -1, 0, 1, 2, 3];
/** The line's own text counts for more than all its neighbours. */
const OWN_WEIGHT = NEIGHBOURS.length;

/**
 * Finds where a line has gone: line 2 of `a b` is line 3 of `new a b`. Lines count from 1.
 *
 * It compares texts and does not replay edits, because an agent changes files that are not open. The winner has the
 * same text and the most of the same neighbours, and is the nearest of its equals.
 */
export function lineAfterEdits(before: string[], now: string[], line: number): number {
  const likeness = (candidate: number) =>
    NEIGHBOURS.reduce((sum, offset) => {
      const text = before[line - 1 + offset]?.trim();
      return text && text === now[candidate - 1 + offset]?.trim() ? sum + (offset ? 1 : OWN_WEIGHT) : sum;
    }, 0);
  const isUnmoved = !line || NEIGHBOURS.every((offset) => before[line - 1 + offset] === now[line - 1 + offset]);
  let best = { line, likeness: likeness(line) };
  for (let candidate = 1; !isUnmoved && candidate <= now.length; candidate++) {
    const found = likeness(candidate);
    const isNearer = Math.abs(candidate - line) < Math.abs(best.line - line);
    if (found > best.likeness || (found === best.likeness && isNearer)) {
      best = { line: candidate, likeness: found };
    }
  }
  return best.line;
}
