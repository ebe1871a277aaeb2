import * as vscode from "vscode";
import { currentFolder } from "../folders";
import type { Server } from "../server/server";
import { messageOf } from "../text";
import { cancellable } from "./progress";

/** Runs Python in the server's REPL, and keeps a transcript in an output channel. */
export class Repl implements vscode.Disposable {
  private readonly transcript = vscode.window.createOutputChannel("rlm-lsp REPL", "plaintext");

  constructor(private readonly server: Server) {}

  dispose(): void {
    this.transcript.dispose();
  }

  async runSelection(): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    if (!editor) {
      throw new Error("Select some Python to run.");
    }
    const code = dedent(selectedText(editor));
    await this.send("rlm/repl/exec", { code }, code);
  }

  async reset(): Promise<void> {
    await this.send("rlm/repl/reset", {}, "# reset");
  }

  private async send(method: "rlm/repl/exec" | "rlm/repl/reset", params: object, echo: string): Promise<void> {
    // The commands are disabled as well, but another extension could still call them.
    if (!vscode.workspace.isTrusted) {
      throw new Error("The REPL runs code with your rights, so it is off in an untrusted workspace.");
    }
    const folder = currentFolder();
    this.transcript.appendLine(`>>> ${echo.replaceAll("\n", "\n... ")}`);
    this.transcript.show(true);
    const output = await cancellable("Running in the REPL", (token) =>
      this.server.request(method, folder, params, token).then((reply) => reply.text),
    ).then(undefined, messageOf);
    this.transcript.appendLine(output ?? "Cancelled.");
  }
}

/** The selection with the indentation of its first line, or the current line. */
function selectedText({ document, selection }: vscode.TextEditor): string {
  const line = document.lineAt(selection.start);
  if (selection.isEmpty) {
    return line.text;
  }
  const startsInIndentation = selection.start.character <= line.firstNonWhitespaceCharacterIndex;
  return document.getText(startsInIndentation ? selection.with({ start: line.range.start }) : selection);
}

function dedent(code: string): string {
  const lines = code.trimEnd().split(/\r?\n/);
  const indentation = lines.find((line) => line.trim())?.match(/^\s*/)?.[0] ?? "";
  return lines.map((line) => (line.startsWith(indentation) ? line.slice(indentation.length) : line)).join("\n");
}
