import * as vscode from "vscode";
import { navigate } from "./navigate";
import { Repl } from "./repl";
import { Reports } from "./reports";
import { Server } from "./server";
import { StatusBar } from "./statusBar";
import { literal, messageOf } from "./text";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const output = vscode.window.createOutputChannel("rlm-lsp", { log: true });
  const server = new Server(output);
  const reports = new Reports(server);
  const repl = new Repl(server);
  context.subscriptions.push(
    output,
    reports,
    repl,
    new StatusBar(server),
    command("rlm.navigate", () => navigate(server)),
    command("rlm.showSkeleton", () => reports.showSkeleton()),
    command("rlm.runSelection", () => repl.runSelection()),
    command("rlm.resetRepl", () => repl.reset()),
    command("rlm.showStats", () => reports.showAnswer("rlm/stats", "RLM Token Statistics")),
    command("rlm.showStatus", () => reports.showAnswer("rlm/status", "RLM Status")),
    command("rlm.showOutput", async () => output.show()),
    command("rlm.restart", () => server.restart()),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("rlm") && server.restart()),
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.restart()),
  );
  running = server;
  void server.restart();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}

function command(name: string, run: () => Promise<void>): vscode.Disposable {
  return vscode.commands.registerCommand(name, () =>
    run().catch((error) => void vscode.window.showErrorMessage(literal(messageOf(error)))),
  );
}
