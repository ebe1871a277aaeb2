/** A question, the symbols that answer it, and a jump to one of them. */

import * as vscode from "vscode";
import { openFolder } from "../folders";
import { openAt, rootOf } from "../results/places";
import type { RankedSymbol } from "../server/protocol";
import type { Server } from "../server/server";
import { literal } from "../text";
import { cancellable } from "./progress";

export async function navigate(server: Server): Promise<void> {
  const folder = openFolder();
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
  const picked = await vscode.window.showQuickPick([...reply.symbols.map(toItem), ...reply.notes.map(noteItem)], {
    title: literal(query),
    placeHolder: reply.matchesWell ? "Best first. Type to filter" : "Best first, but nothing matches well",
    matchOnDescription: true,
  });
  if (picked?.symbol) {
    await openAt(vscode.Uri.joinPath(await rootOf(server, folder), picked.symbol.path), picked.symbol.startLine);
  }
}

type Item = vscode.QuickPickItem & { symbol?: RankedSymbol };

function noteItem(note: string): Item {
  return { label: `$(warning) ${literal(note)}`, alwaysShow: true };
}

function toItem(symbol: RankedSymbol): Item {
  return {
    label: literal(symbol.name),
    description: literal(`${symbol.path} L${symbol.startLine}-${symbol.endLine}`),
    detail: literal(symbol.reason),
    symbol,
  };
}
