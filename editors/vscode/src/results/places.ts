/** From a path and a line in a reply to that place in an editor, however the file has been edited since. */

import { readFile, realpath } from "node:fs/promises";
import * as vscode from "vscode";
import type { Place } from "../server/protocol";
import type { Server } from "../server/server";
import { lineAfterEdits } from "./lines";

/** The user's settings can name another root. A linked folder keeps its own name, or its files would open twice. */
export async function rootOf(server: Server, folder: vscode.WorkspaceFolder): Promise<vscode.Uri> {
  const { root } = await server.request("rlm/status", folder);
  return root === (await realpath(folder.uri.fsPath)) ? folder.uri : vscode.Uri.file(root);
}

/** Unlike showTextDocument, this command hands a PDF to the user's viewer. */
export async function openAt(file: vscode.Uri, line: number, viewColumn?: vscode.ViewColumn): Promise<void> {
  const start = new vscode.Position(Math.max(line - 1, 0), 0);
  await vscode.commands.executeCommand("vscode.open", file, { selection: new vscode.Range(start, start), viewColumn });
}

/** The files that one reply points into, as they were when it came. */
export class Snapshot {
  private constructor(
    readonly root: vscode.Uri,
    private readonly files: Map<string, string[]>,
  ) {}

  static async take(root: vscode.Uri, places: Place[]): Promise<Snapshot> {
    const files = new Map<string, string[]>();
    for (const { path } of places) {
      files.set(path, files.get(path) ?? (await linesOf(vscode.Uri.joinPath(root, path))));
    }
    return new Snapshot(root, files);
  }

  /** It follows the edits in an open file, which needs no wait for the disk. */
  lineShown({ path, line }: Place): number {
    const document = documentAt(vscode.Uri.joinPath(this.root, path));
    return document ? lineAfterEdits(this.files.get(path) ?? [], linesIn(document), line) : line;
  }

  async open({ path, line }: Place, viewColumn?: vscode.ViewColumn): Promise<void> {
    const file = vscode.Uri.joinPath(this.root, path);
    await openAt(file, lineAfterEdits(this.files.get(path) ?? [], await linesOf(file), line), viewColumn);
  }
}

const splitDocuments = new WeakMap<vscode.TextDocument, { version: number; lines: string[] }>();

function linesIn(document: vscode.TextDocument): string[] {
  let split = splitDocuments.get(document);
  if (split?.version !== document.version) {
    split = { version: document.version, lines: document.getText().split(/\r?\n/) };
    splitDocuments.set(document, split);
  }
  return split.lines;
}

function documentAt(file: vscode.Uri): vscode.TextDocument | undefined {
  return vscode.workspace.textDocuments.find(({ uri }) => uri.toString() === file.toString());
}

/** A file that can't be read has no lines, and VS Code says why when it is opened. */
async function linesOf(file: vscode.Uri): Promise<string[]> {
  const document = documentAt(file);
  return document ? linesIn(document) : (await readFile(file.fsPath, "utf8").catch(() => "")).split(/\r?\n/);
}
