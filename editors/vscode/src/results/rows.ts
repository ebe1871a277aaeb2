/** What the panel lists, and the rows that several replies share. */

import type { Place, Reply, Use } from "../server/protocol";

export interface Row {
  label: string;
  note?: string | undefined;
  /** The name of a codicon. */
  icon?: string | undefined;
  /** Where a click leads. */
  place?: Place | undefined;
  isUnderItsFile?: boolean;
  /** A click copies the label. */
  isCopied?: boolean;
  children?: Row[] | undefined;
  isCollapsed?: boolean;
  /** Asks for more children when the row is first expanded. */
  load?: (() => Promise<Row[]>) | undefined;
}

/** The reply's notes come first. With no rows, its text says why, and it holds the notes too. */
export function withNotes({ notes, text }: Reply, rows: Row[]): Row[] {
  return rows.length ? [...notes.map(noteRow), ...rows] : textRows(text);
}

export function noteRow(label: string): Row {
  return { label, icon: "warning" };
}

export function textRows(text: string): Row[] {
  return text.split("\n").map((label) => ({ label }));
}

/** A heading with its count, or nothing if it has no rows. */
export function group(label: string, children: Row[], more: Partial<Row> = {}): Row[] {
  return children.length ? [{ label, note: `${children.length}`, children, ...more }] : [];
}

export function useRow({ code, path, line, enclosing, certainty }: Use): Row {
  const note = joined(enclosing && `in ${enclosing}`, certainty !== "resolved" && certainty);
  return { label: code.trim(), note, place: { path, line } };
}

export function byFile(uses: Use[]): Row[] {
  return groupedBy(uses, (use) => use.path).flatMap(([path, inFile]) =>
    group(
      path,
      inFile.map((use) => ({ ...useRow(use), isUnderItsFile: true })),
    ),
  );
}

export function groupedBy<Item>(items: Item[], keyOf: (item: Item) => string): [string, Item[]][] {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const members = groups.get(keyOf(item)) ?? [];
    members.push(item);
    groups.set(keyOf(item), members);
  }
  return [...groups];
}

export function joined(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join(" · ");
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
