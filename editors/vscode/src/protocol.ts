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
  baseline: string;
  latestAgent: Breakdown | null;
}

export interface RankedSymbol {
  path: string;
  name: string;
  startLine: number;
  endLine: number;
  reason: string;
}

interface Text {
  text: string;
}

export interface Results {
  "rlm/map": Text;
  "rlm/navigate": Text & { symbols: RankedSymbol[]; matchesWell: boolean };
  "rlm/repl/exec": Text;
  "rlm/repl/reset": Text;
  "rlm/stats": Text & Stats;
  "rlm/status": Text & { root: string };
}
