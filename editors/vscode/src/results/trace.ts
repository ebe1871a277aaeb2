/** A trace as rows. A row that names a function leads to its definition, and one that shows code leads to that line. */

import type { Call, Flow, GapRow, Trace } from "../server/protocol";
import { group, groupedBy, joined, noteRow, type Row, withNotes } from "./rows";

/** Asks what one function calls. */
export type Expand = (selector: string) => Promise<Trace>;

const GAP_HEADINGS = {
  start: "The start gets as far as these calls, which lead out of sight",
  reached: "The start reaches",
  end: "The end is reached from",
  mention: "Lines that name those, and may wire them",
};

export function traceRows(reply: Trace, expand: Expand): Row[] {
  if (reply.opened) {
    const listed = new Set(reply.starts);
    const rows = reply.starts.map((id) => ({
      ...definitionRow(reply, id),
      children: callsBy(reply, id, listed, expand),
    }));
    return withNotes(reply, rows);
  }
  return withNotes(reply, reply.verdict ? gapRows(reply, reply.verdict) : chainRows(reply));
}

/** The calls of each chain, in order. */
function stepsOf({ paths, calls }: Flow): Call[][] {
  return paths.map((ids) =>
    ids.flatMap((id, at) => calls.find((call) => call.caller === ids[at - 1] && call.callee === id) ?? []),
  );
}

function chainRows(flow: Flow): Row[] {
  const spelt = (id: string | undefined, side: string) =>
    (flow.spelt ?? [])
      .filter((row) => row.definition === id && row.side === side)
      .map(({ code, path, line }) => ({ label: code, place: { path, line } }));
  // The start may itself call the library's function that was asked for.
  const paths = flow.paths.length ? flow.paths : flow.starts.map((id) => [id]);
  const steps = stepsOf(flow);
  return paths.map((ids, number) => ({
    label: ids.map((id) => flow.definitions[id]?.name).join(" → "),
    children: [
      ...spelt(ids[0], "start"),
      ...ids.map((id, at) => {
        const [arriving, leaving] = [steps[number]?.[at - 1], steps[number]?.[at]];
        const children = leaving ? [callingRow(leaving), ...wireRows(leaving)] : spelt(id, "end");
        return { ...definitionRow(flow, id), note: arriving && markOf(arriving), children };
      }),
    ],
  }));
}

/** What a function calls is listed where it first appears. Anywhere else, and below the reply's depth, it is asked for. */
function callsBy(reply: Trace, id: string, listed: Set<string>, expand: Expand): Row[] {
  const own = reply.calls.filter((call) => call.caller === id);
  const opens = groupedBy(own, (call) => call.callee).map(([callee, calls]) => {
    const isOpen = reply.opened?.includes(callee) && !listed.has(callee);
    listed.add(callee);
    return { callee, calls, isOpen };
  });
  const known = opens.map(({ callee, calls, isOpen }): Row => {
    const lines = calls.flatMap((call) => [
      { ...callingRow(call), icon: "call-incoming", note: "called here" },
      ...wireRows(call),
    ]);
    const row = { ...definitionRow(reply, callee), note: joined(...new Set(calls.map(markOf))) };
    if (isOpen) {
      return { ...row, children: [...lines, ...callsBy(reply, callee, listed, expand)] };
    }
    return { ...row, children: lines, load: async () => expanded(await expand(selectorOf(reply, callee)), expand) };
  });
  const unknown = (reply.unknownCalls ?? [])
    .filter((call) => call.caller === id)
    .map((call) => ({ ...callingRow(call), icon: "question", note: "what this calls is not known" }));
  return known.length || unknown.length ? [...known, ...unknown] : [{ label: "Calls nothing in this workspace" }];
}

function expanded(reply: Trace, expand: Expand): Row[] {
  const listed = new Set(reply.starts);
  return [...reply.notes.map(noteRow), ...reply.starts.flatMap((id) => callsBy(reply, id, listed, expand))];
}

/** A handler with no name of its own, such as `on("paid")`, is found by its line. */
function selectorOf({ definitions }: Flow, id: string): string {
  const definition = definitions[id];
  return definition?.name.includes("(") ? `${definition.path}:${definition.startLine}` : id;
}

function gapRows(reply: Trace, verdict: string): Row[] {
  const gapRow = ({ side, name, code, path, line }: GapRow) =>
    side === "start" || side === "mention"
      ? { label: code, note: side === "start" ? `in ${name}` : "", place: { path, line } }
      : { label: name, note: code && `→ ${code.replaceAll("->", "→")}`, icon: "symbol-method", place: { path, line } };
  const sides = Object.entries(GAP_HEADINGS).flatMap(([side, heading]) =>
    group(heading, (reply.gap ?? []).filter((row) => row.side === side).map(gapRow)),
  );
  return [
    { label: verdict, icon: "info", children: Object.keys(reply.definitions).map((id) => definitionRow(reply, id)) },
    ...group("One runs the other way", reply.reverse ? chainRows(reply.reverse) : []),
    ...sides,
  ];
}

function definitionRow({ definitions }: Flow, id: string): Row {
  const found = definitions[id];
  return {
    label: found?.name ?? id,
    icon: "symbol-method",
    place: found && { path: found.path, line: found.startLine },
  };
}

function callingRow({ code, path, line }: Pick<Call, "code" | "path" | "line">): Row {
  return { label: code, icon: "call-outgoing", place: { path, line } };
}

function wireRows({ wire, link }: Call): Row[] {
  return wire ? [{ label: wire.code, note: `wires the ${link}`, icon: "plug", place: wire }] : [];
}

/** How a step is made, unless by a plain call that is certain. */
export function markOf({ label, certainty }: Call): string {
  return label ?? (certainty === "resolved" ? "" : certainty);
}
