/** The parts of the rlm/* protocol that the extension uses. */

export const STATS_CHANGED = "rlm/statsChanged";

export interface Figures {
  calls: number;
  tokensServed: number;
  tokensAvoided: number;
}

export interface Breakdown {
  total: Figures;
  byTool: Record<string, Figures>;
}

export interface Stats extends Breakdown {
  words?: Record<string, string>;
  latestAgent: Breakdown | null;
}

export interface RankedSymbol {
  path: string;
  name: string;
  startLine: number;
  endLine: number;
  reason: string;
}

/** Lines count from 1, and 0 stands for the whole file. */
export interface Place {
  path: string;
  line: number;
}

export interface Reply {
  text: string;
  notes: string[];
}

export interface Definition {
  path: string;
  name: string;
  startLine: number;
}

export interface Use extends Place {
  code: string;
  enclosing: string | null;
  column?: number;
  certainty?: string;
  definition?: string;
}

export interface Call extends Place {
  caller: string;
  callee: string;
  code: string;
  certainty: string;
  link?: string;
  label?: string;
  wire?: Place & { code: string };
  isMinor?: boolean;
}

export interface Flow {
  starts: string[];
  calls: Call[];
  paths: string[][];
  definitions: Record<string, Definition>;
  spelt?: (Place & { side: "start" | "end"; definition: string; code: string })[];
}

export interface GapRow extends Place {
  side: "start" | "reached" | "end" | "mention";
  name: string;
  code: string;
}

/** A tree has `depth`, `opened` and `unknownCalls`. A trace with no chain has `verdict`, `gap` and `reverse`. */
export interface Trace extends Reply, Flow {
  depth?: number;
  opened?: string[];
  unknownCalls?: (Place & { caller: string; code: string })[];
  verdict?: string;
  gap?: GapRow[];
  reverse?: Flow | null;
}

export interface Breakage extends Use {
  reason: string;
}

export interface Changes extends Reply {
  changed: (Definition & { change: "added" | "removed" | "signature" | "body" })[];
  broken: Breakage[];
  suspects: Breakage[];
  callers: Use[];
  moved: { from: string; to: string }[];
  conflicts: string[];
  otherFiles: { path: string; change: string }[];
  renderers: (Definition & { template: string })[];
  tests: { path: string; name?: string; line?: number }[];
  commands: { text: string }[];
}

/** Columns count the bytes of UTF-8. */
export interface Rename extends Reply {
  oldName: string;
  newName: string;
  edits: (Place & { column: number; endColumn: number; newText: string; lineText: string })[];
  left: (Use & { reason: string; isDoubtful: boolean })[];
  moves: { path: string; to: string; isRequired: boolean }[];
}

export interface Results {
  "rlm/changes": Changes;
  "rlm/cursor": Reply & { ids: string[]; enclosing: string | null };
  "rlm/grep": Reply & { matches: Use[]; total: number };
  "rlm/map": Reply;
  "rlm/navigate": Reply & { symbols: RankedSymbol[]; matchesWell: boolean };
  "rlm/rename": Rename;
  "rlm/repl/exec": Reply;
  "rlm/repl/reset": Reply;
  "rlm/stats": Reply & Stats;
  "rlm/status": Reply & { root: string };
  "rlm/trace": Trace;
}
