/** The view in the panel that holds the latest trace, changes, grep or rename. */

import * as vscode from "vscode";
import type { Place } from "../server/protocol";
import { messageOf } from "../text";
import { Snapshot } from "./places";
import { joined, noteRow, type Row } from "./rows";

const FOLLOW = "rlm.followRow";
const PAUSE_MILLISECONDS = 300;

/** A row in the tree. Ids are never used again, so a new result inherits no collapsed group. */
interface Node {
  id: string;
  row: Row;
  snapshot: Snapshot;
  children?: Promise<Node[]>;
}

export class Results implements vscode.TreeDataProvider<Node>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = vscode.window.createTreeView("rlm.results", {
    treeDataProvider: this,
    showCollapseAll: true,
  });
  private readonly registrations = vscode.Disposable.from(
    this.view,
    vscode.commands.registerCommand(FOLLOW, (node: Node) => follow(node)),
    vscode.workspace.onDidChangeTextDocument(({ document }) => this.onEdited(document)),
    vscode.workspace.onDidOpenTextDocument((document) => this.onEdited(document)),
  );
  private roots: Node[] = [];
  private nodeCount = 0;
  private timer: NodeJS.Timeout | undefined;

  dispose(): void {
    clearTimeout(this.timer);
    this.registrations.dispose();
  }

  /** Takes the rows away, so that they are never read as the answer to a later question. */
  clear(message: string): void {
    this.roots = [];
    this.view.message = message;
    this.changed.fire();
    void vscode.commands.executeCommand("setContext", "rlm.hasFlow", false);
  }

  async show(root: vscode.Uri, title: string, rows: Row[], preserveFocus = false): Promise<void> {
    this.roots = this.nodesOf(rows, await Snapshot.take(root, placesIn(rows)));
    this.view.message = title;
    this.changed.fire();
    await vscode.commands.executeCommand("setContext", "rlm.hasResults", true);
    await vscode.commands.executeCommand("rlm.results.focus", { preserveFocus });
    if (this.roots[0]) {
      await this.view.reveal(this.roots[0], { select: false });
    }
  }

  /** Only a top row is ever revealed. */
  getParent(): undefined {
    return undefined;
  }

  getChildren(node?: Node): Node[] | Promise<Node[]> {
    if (!node) {
      return this.roots;
    }
    node.children ??= this.childrenOf(node);
    return node.children;
  }

  getTreeItem(node: Node): vscode.TreeItem {
    const { label, note, icon, place, isUnderItsFile, isCopied, children, isCollapsed, load } = node.row;
    const { Collapsed, Expanded, None } = vscode.TreeItemCollapsibleState;
    const line = place?.line ? node.snapshot.lineShown(place) : 0;
    const description = joined(note, line > 0 && (isUnderItsFile ? `line ${line}` : `${place?.path}:${line}`));
    return {
      id: node.id,
      label,
      description,
      tooltip: joined(label, description),
      iconPath: icon ? new vscode.ThemeIcon(icon) : undefined,
      collapsibleState: load ? Collapsed : !children?.length ? None : isCollapsed ? Collapsed : Expanded,
      command: place || isCopied ? { title: "Open", command: FOLLOW, arguments: [node] } : undefined,
    };
  }

  private async childrenOf({ row, snapshot }: Node): Promise<Node[]> {
    if (!row.load) {
      return this.nodesOf(row.children ?? [], snapshot);
    }
    const rows = await row.load().catch((error) => [noteRow(messageOf(error))]);
    const later = await Snapshot.take(snapshot.root, placesIn(rows));
    return [...this.nodesOf(row.children ?? [], snapshot), ...this.nodesOf(rows, later)];
  }

  private nodesOf(rows: Row[], snapshot: Snapshot): Node[] {
    return rows.map((row) => ({ id: `${this.nodeCount++}`, row, snapshot }));
  }

  private onEdited({ uri }: vscode.TextDocument): void {
    if (uri.scheme === "file" && this.roots.length) {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.changed.fire(), PAUSE_MILLISECONDS);
    }
  }
}

async function follow({ row, snapshot }: Node): Promise<void> {
  if (row.place) {
    await snapshot.open(row.place);
  } else {
    await vscode.env.clipboard.writeText(row.label);
    vscode.window.setStatusBarMessage("Copied the command", 5000);
  }
}

function placesIn(rows: Row[]): Place[] {
  return rows.flatMap(({ place, children }) => [...(place?.line ? [place] : []), ...placesIn(children ?? [])]);
}
