import * as vscode from "vscode";

/** A position as the server's own requests take it: the line from 1, and the column in bytes of UTF-8. */
export function cursorAt(document: vscode.TextDocument, { line, character }: vscode.Position): object {
  const column = Buffer.byteLength(document.lineAt(line).text.slice(0, character));
  return { path: document.uri.fsPath, line: line + 1, column };
}

export function wordAtCursor(): string {
  const editor = vscode.window.activeTextEditor;
  const range = editor?.selection.isEmpty
    ? editor.document.getWordRangeAtPosition(editor.selection.active)
    : editor?.selection;
  return editor && range?.isSingleLine ? editor.document.getText(range) : "";
}
