/** A trace as a page of SVG. It has no script, loads nothing, and every name in it is text. */

import { randomUUID } from "node:crypto";
import { plural } from "../results/rows";
import { markOf } from "../results/trace";
import type { Call, Place, Trace } from "../server/protocol";
import { type Box, CHARACTER_WIDTH, type Layout, layOut } from "./layout";

const LABEL_CHARACTERS = 44;
const BEND = 40;

const STYLE = `
body { padding: 4px 20px 20px; }
h1 { font-size: 1.2em; }
p { color: var(--vscode-descriptionForeground); margin: 0.6em 0; }
svg { display: block; overflow: visible; margin-top: 14px; font: 12px var(--vscode-editor-font-family), monospace; }
text { fill: var(--vscode-foreground); dominant-baseline: central; white-space: pre; }
.lane rect { fill: var(--vscode-foreground); opacity: 0.06; }
.lane text + text { fill: var(--vscode-descriptionForeground); }
.step rect { fill: var(--vscode-editor-background); stroke: var(--vscode-textLink-foreground); }
.step text { text-anchor: middle; }
.step:hover rect, .step:focus rect { stroke-width: 2.5; }
.arrow .line { fill: none; stroke: var(--vscode-descriptionForeground); stroke-width: 1.3; marker-end: url(#head); }
.arrow .reach { fill: none; stroke: transparent; stroke-width: 10; }
.arrow:hover .line, .arrow:focus .line { stroke-width: 2.5; }
.arrow.wired .line { stroke: var(--vscode-charts-purple); stroke-dasharray: 5 3; }
#head path { fill: var(--vscode-descriptionForeground); }
.label rect { fill: var(--vscode-editor-background); }
.label text { fill: var(--vscode-charts-purple); }
`;

/** `linkTo` gives the address that opens a place. */
export function pageOf(title: string, trace: Trace, linkTo: (place: Place) => string): string {
  const layout = layOut(trace);
  const link = (kind: string, place: Place, tooltip: string, inside: string) =>
    `<a class="${kind}" href="${escaped(linkTo(place))}"><title>${escaped(tooltip)}</title>${inside}</a>`;
  const lanes = layout.lanes.map((lane) => laneOf(lane, layout.runsDown));
  const steps = [...layout.steps.values()].map((step) => {
    const inside = rectangle(step) + text(step.x + step.width / 2, step.y + step.height / 2, step.name);
    return link("step", { path: step.path, line: step.startLine }, `Go to ${step.name}`, inside);
  });
  const [arrows, labels, labelled] = [[] as string[], [] as string[], new Set<string>()];
  for (const call of layout.arrows) {
    const [from, to, mark] = [layout.steps.get(call.caller), layout.steps.get(call.callee), markOf(call)];
    if (from && to) {
      const { curve, middle } = curveOf(layout, from, to);
      const inside = `<path class="reach" d="${curve}"/><path class="line" d="${curve}"/>`;
      arrows.push(link(mark ? "arrow wired" : "arrow", call, call.code, inside));
      if (mark) {
        // Arrows fan out from a caller, so their labels are furthest apart at their ends.
        const [x, y] = labelled.has(call.callee) ? middle : [to.x, to.y - (layout.runsDown ? 20 : 9)];
        labelled.add(call.callee);
        labels.push(link("label", call.wire ?? call, `${mark}\n${(call.wire ?? call).code}`, label(x, y, mark)));
      }
    }
  }
  const nonce = randomUUID();
  return `<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'nonce-${nonce}'">
<style nonce="${nonce}">${STYLE}</style></head>
<body><h1>${escaped(title)}</h1>
<p>Click a step for its definition, an arrow for its call, or a label for the line that wires it.</p>
${[...trace.notes, ...leftOut(trace, layout.arrows)].map((note) => `<p>${escaped(note)}</p>`).join("")}
<svg width="${layout.width}" height="${layout.height}">
<marker id="head" markerUnits="userSpaceOnUse" markerWidth="9" markerHeight="8" refX="8" refY="4" orient="auto">
<path d="M0 0L9 4L0 8z"/></marker>
${[...lanes, ...arrows, ...steps, ...labels].join("\n")}
</svg></body></html>`;
}

/** A lane that runs down is narrow, so the end of its folder goes under the file's name. */
function laneOf(lane: Layout["lanes"][number], runsDown: boolean): string {
  const folder = lane.path.slice(0, lane.path.lastIndexOf("/") + 1);
  const room = Math.floor(lane.width / CHARACTER_WIDTH) - 3;
  const shortened = folder.length > room ? `…${folder.slice(1 - room)}` : folder;
  const lines = runsDown ? [lane.path.slice(folder.length), shortened] : [lane.path];
  const title = lines.map((line, at) => text(lane.x + 12, lane.y + 15 + at * 16, line));
  return `<g class="lane">${rectangle(lane)}${title.join("")}</g>`;
}

function leftOut({ depth, calls, unknownCalls }: Trace, drawn: Call[]): string[] {
  const callees = new Set(drawn.map((call) => call.callee));
  const minor = new Set(calls.map((call) => call.callee).filter((id) => !callees.has(id)));
  return [
    depth ? `Calls are followed ${plural(depth, "level")} deep.` : "",
    minor.size ? `Only in the panel: ${plural(minor.size, "minor function")}, such as logging and accessors.` : "",
    unknownCalls?.length ? `Only in the panel: ${plural(unknownCalls.length, "call")} of something unknown.` : "",
  ].filter(Boolean);
}

/** An arrow to a step of the same or an earlier level arrives from the far side, and so passes behind fewer steps. */
function curveOf({ runsDown }: Layout, from: Box, to: Box): { curve: string; middle: [number, number] } {
  const isBack = runsDown ? to.y <= from.y : to.x <= from.x;
  const [x1, y1, x2, y2] = runsDown
    ? [from.x + from.width / 2, from.y + from.height, to.x + to.width / 2, to.y + (isBack ? to.height : 0)]
    : [from.x + from.width, from.y + from.height / 2, to.x + (isBack ? to.width : 0), to.y + to.height / 2];
  const [dx, dy] = runsDown ? [0, BEND] : [BEND, 0];
  const side = isBack ? 1 : -1;
  const curve = `M${x1} ${y1}C${x1 + dx} ${y1 + dy} ${x2 + side * dx} ${y2 + side * dy} ${x2} ${y2}`;
  return { curve, middle: [(x1 + x2) / 2 + (isBack ? dx : 0), (y1 + y2) / 2 + (isBack ? dy : 0)] };
}

function label(x: number, y: number, mark: string): string {
  const shown = mark.length > LABEL_CHARACTERS ? `${mark.slice(0, LABEL_CHARACTERS - 1)}…` : mark;
  return rectangle({ x, y: y - 8, width: shown.length * CHARACTER_WIDTH + 8, height: 16 }) + text(x + 4, y, shown);
}

function rectangle({ x, y, width, height }: Box): string {
  return `<rect x="${x}" y="${y}" width="${width}" height="${height}" rx="5"/>`;
}

function text(x: number, y: number, content: string): string {
  return `<text x="${x}" y="${y}">${escaped(content)}</text>`;
}

function escaped(content: string): string {
  return content.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
