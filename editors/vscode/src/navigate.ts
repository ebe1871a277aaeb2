/** A question, the symbols that answer it, and a jump to one of them. */

import { realpath } from "node:fs/promises";
import * as vscode from "vscode";
import { currentFolder } from "./folders";
import { cancellable } from "./progress";
import type { RankedSymbol } from "./protocol";
import type { Server } from "./server";
import { literal } from "./text";

export async function navigate(server: Server): Promise<void> {
  const folder = currentFolder();
  if (!folder) {
    throw new Error("Open a folder to navigate in it.");
  }
  const query = await vscode.window.showInputBox({
    title: literal(`Navigate in ${folder.name}`),
    placeHolder: "Ask a question about the code, or paste an issue",
  });
  if (!query?.trim()) {
    return;
  }
  const reply = await cancellable("Navigating", (token) => server.request("rlm/navigate", folder, { query }, token));
  if (!reply) {
    return;
  }
  if (!reply.symbols.length) {
    void vscode.window.showInformationMessage(literal(reply.text));
    return;
  }
  const picked = await vscode.window.showQuickPick(reply.symbols.map(toItem), {
    title: literal(query),
    placeHolder: reply.matchesWell ? "Best first. Type to filter" : "Best first, but nothing matches well",
    matchOnDescription: true,
  });
  if (picked) {
    await jump(await rootOf(server, folder), picked.symbol);
  }
}

function toItem(symbol: RankedSymbol): vscode.QuickPickItem & { symbol: RankedSymbol } {
  return {
    label: literal(symbol.name),
    description: literal(`${symbol.path} L${symbol.startLine}-${symbol.endLine}`),
    detail: literal(symbol.reason),
    symbol,
  };
}

/** The user's settings can name another root. A linked folder keeps its own name, or its files would open twice. */
async function rootOf(server: Server, folder: vscode.WorkspaceFolder): Promise<vscode.Uri> {
  const { root } = await server.request("rlm/status", folder);
  return root === (await realpath(folder.uri.fsPath)) ? folder.uri : vscode.Uri.file(root);
}

async function jump(root: vscode.Uri, symbol: RankedSymbol): Promise<void> {
  const start = new vscode.Position(symbol.startLine - 1, 0);
  // Unlike showTextDocument, this hands a PDF to the user's viewer.
  await vscode.commands.executeCommand("vscode.open", vscode.Uri.joinPath(root, symbol.path), {
    selection: new vscode.Range(start, start),
  });
}
