import * as vscode from "vscode";
import { navigate } from "./commands/navigate";
import { Queries } from "./commands/queries";
import { renameEdits } from "./commands/rename";
import { Repl } from "./commands/repl";
import { Reports } from "./commands/reports";
import { openSettings, setServerPath } from "./commands/settings";
import { Diagram } from "./diagram/panel";
import { Results } from "./results/view";
import { Server } from "./server/server";
import { StatusBar } from "./statusBar";
import { literal, messageOf } from "./text";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const output = vscode.window.createOutputChannel("rlm-lsp", { log: true });
  const results = new Results();
  const server: Server = new Server(output, {
    provideRenameEdits: (document, position, name, token) =>
      renameEdits(server, results, document, position, name, token),
  });
  const reports = new Reports(server);
  const repl = new Repl(server);
  const diagram = new Diagram();
  const queries = new Queries(server, results, diagram);
  context.subscriptions.push(
    output,
    reports,
    repl,
    results,
    diagram,
    new StatusBar(server),
    command("rlm.navigate", () => navigate(server)),
    command("rlm.trace", () => queries.trace()),
    command("rlm.showFlow", () => queries.showFlow()),
    command("rlm.drawTrace", () => queries.drawLatestTrace()),
    command("rlm.changes", () => queries.changes()),
    command("rlm.grep", () => queries.grep()),
    command("rlm.showSkeleton", () => reports.showSkeleton()),
    command("rlm.runSelection", () => repl.runSelection()),
    command("rlm.resetRepl", () => repl.reset()),
    command("rlm.showStats", () => reports.show("/RLM Token Statistics")),
    command("rlm.showStatus", () => reports.show("/RLM Status")),
    command("rlm.showOutput", async () => output.show()),
    command("rlm.setServerPath", setServerPath),
    command("rlm.openSettings", openSettings),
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

function command(name: string, run: () => Promise<unknown>): vscode.Disposable {
  return vscode.commands.registerCommand(name, () =>
    run().catch((error) => void vscode.window.showErrorMessage(literal(messageOf(error)))),
  );
}
