/**
 * Places the steps of a trace. Each file is a lane, and a step lies one level beyond its caller.
 * Chains are long and run down the page. Trees are broad and run across it.
 */

import { basename } from "node:path";
import { groupedBy } from "../results/rows";
import type { Call, Definition, Trace } from "../server/protocol";

export const CHARACTER_WIDTH = 7.3;
const STEP_HEIGHT = 30;
const PADDING = 12;
const TITLE_HEIGHT = { down: 40, across: 24 };
const LANE_GAP = 10;
const LEVEL_GAP = { down: 46, across: 70 };
const SLOT_GAP = { down: 14, across: 20 };

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Layout {
  runsDown: boolean;
  width: number;
  height: number;
  lanes: (Box & { path: string })[];
  steps: Map<string, Box & Definition>;
  /** One for each pair of caller and callee. */
  arrows: Call[];
}

export function layOut(trace: Trace): Layout {
  const runsDown = trace.paths.length > 0;
  const { levels, arrows } = walk(trace);
  const found = [...levels].flatMap(([id, level]) => {
    const definition = trace.definitions[id];
    return definition ? { ...definition, id, level } : [];
  });
  const layout: Layout = { runsDown, width: 0, height: 0, lanes: [], steps: new Map(), arrows };
  const depth = Math.max(...levels.values()) + 1;
  const levelWidths = Array.from({ length: depth }, (_, level) => widest(found.filter((step) => step.level === level)));
  const levelStart = (level: number) =>
    runsDown
      ? TITLE_HEIGHT.down + PADDING + level * (STEP_HEIGHT + LEVEL_GAP.down)
      : levelWidths.slice(0, level).reduce((sum, width) => sum + width + LEVEL_GAP.across, PADDING);
  const longestPath = Math.max(...found.map(({ path }) => widthOf(path)));
  const length = runsDown
    ? levelStart(depth) - LEVEL_GAP.down + PADDING
    : Math.max(levelStart(depth) + LEVEL_GAP.across, longestPath);
  let laneStart = 0;
  for (const [path, inFile] of groupedBy(found, (step) => step.path)) {
    const byLevel = groupedBy(inFile, (step) => `${step.level}`).map(([, steps]) => steps);
    const slots = Math.max(...byLevel.map((steps) => steps.length));
    const stepWidth = Math.max(widest(inFile), widthOf(basename(path)) / slots - 2 * PADDING);
    const slotSize = runsDown ? stepWidth + SLOT_GAP.down : STEP_HEIGHT + SLOT_GAP.across;
    for (const [slot, step] of byLevel.flatMap((steps) => [...steps.entries()])) {
      const [along, aside] = [levelStart(step.level), laneStart + slot * slotSize];
      const box = runsDown
        ? { x: aside + PADDING, y: along, width: stepWidth }
        : { x: along, y: aside + TITLE_HEIGHT.across + PADDING, width: levelWidths[step.level] ?? 0 };
      layout.steps.set(step.id, { ...step, ...box, height: STEP_HEIGHT });
    }
    const size = slots * slotSize + (runsDown ? 2 * PADDING - SLOT_GAP.down : TITLE_HEIGHT.across + PADDING / 2);
    layout.lanes.push(
      runsDown
        ? { path, x: laneStart, y: 0, width: size, height: length }
        : { path, x: 0, y: laneStart, width: length, height: size },
    );
    laneStart += size + LANE_GAP;
  }
  return { ...layout, width: runsDown ? laneStart : length, height: runsDown ? length : laneStart };
}

/** The first chain keeps its order. Any other step lies one level beyond the first of its callers. */
function walk({ starts, paths, calls }: Trace): { levels: Map<string, number>; arrows: Call[] } {
  const levels = new Map(starts.map((id) => [id, 0]));
  for (const [level, id] of (paths[0] ?? []).entries()) {
    levels.set(id, levels.get(id) ?? level);
  }
  const arrows = new Map<string, Call>();
  for (const call of calls) {
    const [level, pair] = [levels.get(call.caller), `${call.caller}\n${call.callee}`];
    if (level !== undefined && !call.isMinor && !arrows.has(pair)) {
      levels.set(call.callee, levels.get(call.callee) ?? level + 1);
      arrows.set(pair, call);
    }
  }
  return { levels, arrows: [...arrows.values()] };
}

function widest(steps: Definition[]): number {
  return Math.max(0, ...steps.map(({ name }) => widthOf(name)));
}

function widthOf(text: string): number {
  return Math.ceil(text.length * CHARACTER_WIDTH) + 2 * PADDING;
}
