/** Rename Symbol. VS Code previews and applies the edits, and the panel lists the lines that were left. */

import * as vscode from "vscode";
import { rootOf } from "../results/places";
import { group, joined, plural, type Row, useRow, withNotes } from "../results/rows";
import type { Results } from "../results/view";
import { isOn } from "../server/features";
import type { Rename } from "../server/protocol";
import type { Server } from "../server/server";
import { literal, messageOf } from "../text";
import { cursorAt } from "./cursor";

export async function renameEdits(
  server: Server,
  results: Results,
  document: vscode.TextDocument,
  position: vscode.Position,
  to: string,
  token: vscode.CancellationToken,
): Promise<vscode.WorkspaceEdit | null> {
  const folder = vscode.workspace.getWorkspaceFolder(document.uri);
  if (!folder || !isOn("rename", document)) {
    return null;
  }
  results.clear(`Renaming to ${to}…`);
  const params = { ...cursorAt(document, position), to };
  const reply = await server.request("rlm/rename", folder, params, token).catch((error) => {
    const message = token.isCancellationRequested ? "Cancelled." : messageOf(error);
    results.clear(message);
    throw new Error(literal(message));
  });
  const root = await rootOf(server, folder);
  const files = new Set(reply.edits.map(({ path }) => path));
  const title = `Rename ${reply.oldName} to ${to}: ${plural(reply.edits.length, "edit")} in ${plural(files.size, "file")}`;
  const rows = leftRows(reply);
  if (rows.length || reply.notes.length) {
    await results.show(root, title, withNotes(reply, rows.length ? rows : [{ label: "No line is left" }]), true);
  } else {
    results.clear(`${title}. No line is left.`);
  }
  return workspaceEdit(root, reply);
}

function workspaceEdit(root: vscode.Uri, { edits, moves }: Rename): vscode.WorkspaceEdit {
  const edit = new vscode.WorkspaceEdit();
  for (const { path, line, column, endColumn, newText, lineText } of edits) {
    const at = (bytes: number) =>
      new vscode.Position(line - 1, Buffer.from(lineText).toString("utf8", 0, bytes).length);
    edit.replace(vscode.Uri.joinPath(root, path), new vscode.Range(at(column), at(endColumn)), newText);
  }
  for (const { path, to } of moves.filter((move) => move.isRequired)) {
    edit.renameFile(vscode.Uri.joinPath(root, path), vscode.Uri.joinPath(root, to));
  }
  return edit;
}

function leftRows({ left, moves }: Rename): Row[] {
  const lines = (isDoubtful: boolean) =>
    left
      .filter((line) => line.isDoubtful === isDoubtful)
      .map((line) => ({ ...useRow(line), note: joined(line.reason, useRow(line).note) }));
  const files = moves
    .filter((move) => !move.isRequired)
    .map(({ path, to }) => ({ label: path, note: `could become ${to}`, place: { path, line: 0 } }));
  return [
    ...group("Left, and may break", lines(true), { icon: "question" }),
    ...group("Left, and harmless", lines(false)),
    ...group("Files named after it", files),
  ];
}
