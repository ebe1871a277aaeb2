/** The server's text in read-only editors: a file's skeleton, the statistics and the status. */

import * as vscode from "vscode";
import { currentFolder } from "./folders";
import type { Server } from "./server";

const SCHEME = "rlm-report";

interface Report {
  text: string;
  /** The file whose lines the text names. */
  source?: vscode.Uri;
}

export class Reports implements vscode.TextDocumentContentProvider, vscode.DocumentLinkProvider, vscode.Disposable {
  private readonly reports = new Map<string, Report>();
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  private readonly registrations = vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, this),
    vscode.languages.registerDocumentLinkProvider({ scheme: SCHEME }, this),
  );

  constructor(private readonly server: Server) {}

  dispose(): void {
    this.registrations.dispose();
  }

  async showSkeleton(): Promise<void> {
    const source = vscode.window.activeTextEditor?.document.uri;
    if (source?.scheme !== "file") {
      throw new Error("Open a file to see its skeleton.");
    }
    const { text } = await this.server.request("rlm/map", currentFolder(), { path: source.fsPath, textOnly: true });
    await this.show(`${source.path}.rlm-skeleton`, { text, source });
  }

  async showAnswer(method: "rlm/stats" | "rlm/status", title: string): Promise<void> {
    const { text } = await this.server.request(method, currentFolder(), { textOnly: true });
    await this.show(`/${title}`, { text });
  }

  provideTextDocumentContent(uri: vscode.Uri): string | undefined {
    return this.reports.get(uri.path)?.text;
  }

  provideDocumentLinks(document: vscode.TextDocument): vscode.DocumentLink[] {
    const source = this.reports.get(document.uri.path)?.source;
    if (!source) {
      return [];
    }
    return [...document.getText().matchAll(/(?<= # )(L\d+)(-\d+)?/g)].map(({ 0: span, 1: firstLine, index }) => {
      const range = new vscode.Range(document.positionAt(index), document.positionAt(index + span.length));
      return new vscode.DocumentLink(range, source.with({ fragment: firstLine }));
    });
  }

  private async show(name: string, report: Report): Promise<void> {
    const uri = vscode.Uri.from({ scheme: SCHEME, path: name });
    this.reports.set(uri.path, report);
    this.changed.fire(uri);
    await vscode.window.showTextDocument(uri, { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true });
  }
}
