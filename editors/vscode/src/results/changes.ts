/** A change as rows: what is broken, what changed with its callers, the other files, and the tests. */

import type { Breakage, Changes, Use } from "../server/protocol";
import { group, groupedBy, joined, plural, type Row, useRow, withNotes } from "./rows";

/** With more callers than this, each symbol starts collapsed. */
const CALLERS_IN_VIEW = 20;

export function changesRows(reply: Changes): Row[] {
  const { broken, suspects, moved } = reply;
  const moves = moved.map(({ from, to }) => ({ label: `${from} → ${to}`, place: { path: to, line: 0 } }));
  return withNotes(reply, [
    ...group("Broken", byReason(broken), { icon: "error", note: plural(broken.length, "use") }),
    ...group("Conflicts", reply.conflicts.map(fileRow), { icon: "error" }),
    ...group("To check", byReason(suspects), { icon: "question", note: plural(suspects.length, "line") }),
    ...group("Changed", changedRows(reply)),
    ...group("Moved", moves),
    ...group("Other files", otherFileRows(reply)),
    ...group("Tests", testRows(reply), { note: "a lead, not proof" }),
  ]);
}

function byReason(uses: Breakage[]): Row[] {
  return groupedBy(uses, (use) => use.reason).flatMap(([reason, alike]) => group(reason, alike.map(useRow)));
}

function changedRows({ changed, callers, broken, suspects }: Changes): Row[] {
  const keyOf = ({ path, line, column }: Use) => `${line}:${column}:${path}`;
  const listed = new Set([...broken, ...suspects].map(keyOf));
  const working = callers.filter((use) => !listed.has(keyOf(use)));
  const callersOf = new Map(groupedBy(working, (use) => use.definition ?? ""));
  return changed.map(({ name, change, path, startLine }) => {
    const children = callersOf.get(`${path}::${name}`)?.map(useRow);
    const isRemoved = change === "removed";
    return {
      label: name,
      note: joined(isRemoved ? `removed from ${path}` : change, children && plural(children.length, "use")),
      place: isRemoved ? undefined : { path, line: startLine },
      children,
      isCollapsed: working.length > CALLERS_IN_VIEW,
    };
  });
}

function otherFileRows({ otherFiles, renderers }: Changes): Row[] {
  return otherFiles.map(({ path, change }) => ({
    ...(change === "deleted" ? { label: path } : fileRow(path)),
    note: change,
    children: renderers
      .filter(({ template }) => template === path)
      .map((view) => ({ label: view.name, note: "renders it", place: { path: view.path, line: view.startLine } })),
  }));
}

function testRows({ tests, commands }: Changes): Row[] {
  const files = groupedBy(tests, (test) => test.path).map(([path, inFile]) => {
    const children = inFile.flatMap(({ name, line }) =>
      name && line ? { label: name, place: { path, line }, isUnderItsFile: true } : [],
    );
    const note = children.length ? plural(children.length, "test") : "the whole file";
    return { ...fileRow(path), note, children, isCollapsed: true };
  });
  return [
    ...commands.map(({ text }) => ({ label: text, note: "click to copy", icon: "copy", isCopied: true })),
    ...files,
  ];
}

function fileRow(path: string): Row {
  return { label: path, place: { path, line: 0 } };
}
