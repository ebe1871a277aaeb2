/** The editor tab that holds the picture of a flow. */

import * as vscode from "vscode";
import type { Snapshot } from "../results/places";
import type { Place, Trace } from "../server/protocol";
import { pageOf } from "./page";

const FOLLOW = "rlm.followDiagramLink";

/** A link holds only a number, so the page can open nothing but the places that were drawn. */
export class Diagram implements vscode.Disposable {
  private readonly registration = vscode.commands.registerCommand(FOLLOW, (index: number) => this.follow(index));
  private panel: vscode.WebviewPanel | undefined;
  private snapshot: Snapshot | undefined;
  private places: Place[] = [];

  dispose(): void {
    this.registration.dispose();
    this.panel?.dispose();
  }

  show(title: string, trace: Trace, snapshot: Snapshot): void {
    if (!this.panel) {
      const options = { enableScripts: false, enableCommandUris: [FOLLOW], localResourceRoots: [] };
      this.panel = vscode.window.createWebviewPanel("rlm.flow", "RLM Flow", vscode.ViewColumn.Beside, options);
      this.panel.onDidDispose(() => {
        this.panel = undefined;
      });
    }
    this.snapshot = snapshot;
    this.places = [];
    this.panel.webview.html = pageOf(title, trace, (place) => `command:${FOLLOW}?%5B${this.places.push(place) - 1}%5D`);
    this.panel.reveal();
  }

  /** The source opens beside the picture, and not over it. */
  private async follow(index: number): Promise<void> {
    const place = this.places[index];
    const { One, Two } = vscode.ViewColumn;
    if (place) {
      await this.snapshot?.open(place, this.panel?.viewColumn === One ? Two : One);
    }
  }
}
