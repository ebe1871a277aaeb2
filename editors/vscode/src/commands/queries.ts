/** The commands that ask a question or two, and list or draw the answer. */

import * as vscode from "vscode";
import type { Diagram } from "../diagram/panel";
import { openFolder } from "../folders";
import { changesRows } from "../results/changes";
import { rootOf, Snapshot } from "../results/places";
import { byFile, plural, type Row, withNotes } from "../results/rows";
import { traceRows } from "../results/trace";
import type { Results } from "../results/view";
import type { Results as Replies } from "../server/protocol";
import type { Server } from "../server/server";
import { messageOf } from "../text";
import { cursorAt, wordAtCursor } from "./cursor";
import { cancellable } from "./progress";

/** A person can scroll through more results than an agent is given by default. */
const MAX_CHARS = 8000;

interface Question<Method extends keyof Replies> {
  folder: vscode.WorkspaceFolder;
  title: string;
  method: Method;
  params: object;
  toRows: (reply: Replies[Method]) => Row[];
}

export class Queries {
  private latest: object | undefined;
  private draw: (() => void) | undefined;

  constructor(
    private readonly server: Server,
    private readonly results: Results,
    private readonly diagram: Diagram,
  ) {}

  async trace(heading = "Trace Calls"): Promise<boolean> {
    const folder = openFolder();
    const symbol = await ask(heading, "From this function or method", await this.symbolAtCursor(folder));
    const to = symbol ? await ask(heading, "To this one. Leave it empty to see all that is called") : undefined;
    if (!symbol || to === undefined) {
      return false;
    }
    const title = to ? `Calls from ${nameIn(symbol)} to ${nameIn(to)}` : `What ${nameIn(symbol)} calls`;
    const expand = (callee: string) => this.server.request("rlm/trace", folder, { symbol: callee, depth: 1 });
    const toRows = (reply: Replies["rlm/trace"]) => traceRows(reply, expand);
    const reply = await this.list({ folder, title, method: "rlm/trace", params: { symbol, to }, toRows });
    if (!reply?.calls.length) {
      return false;
    }
    const starts = Object.values(reply.definitions).map(({ path, startLine }) => ({ path, line: startLine }));
    const wires = reply.calls.flatMap((call) => call.wire ?? []);
    const snapshot = await Snapshot.take(await rootOf(this.server, folder), [...starts, ...wires]);
    this.draw = () => this.diagram.show(title, reply, snapshot);
    await vscode.commands.executeCommand("setContext", "rlm.hasFlow", true);
    return true;
  }

  /** With nothing to draw, the panel says why. */
  async showFlow(): Promise<void> {
    if (await this.trace("Show Flow Diagram")) {
      await this.drawLatestTrace();
    }
  }

  async drawLatestTrace(): Promise<void> {
    this.draw?.();
  }

  async changes(): Promise<void> {
    const folder = openFolder();
    const base = await ask("Show Changes", "A branch or commit to compare with. Leave it empty for the last commit");
    if (base !== undefined) {
      const title = `Changes in ${folder.name} since ${base || "the last commit"}`;
      await this.list({ folder, title, method: "rlm/changes", params: { base }, toRows: changesRows });
    }
  }

  async grep(): Promise<void> {
    const folder = openFolder();
    const pattern = await ask("Grep", "A regular expression. With no capitals, it ignores case", wordAtCursor());
    if (pattern) {
      const title = `Lines in ${folder.name} that match ${pattern}`;
      await this.list({ folder, title, method: "rlm/grep", params: { pattern }, toRows: grepRows });
    }
  }

  /** The id of what the name under the cursor means, or else of the function around it. A selection stays as it is. */
  private async symbolAtCursor(folder: vscode.WorkspaceFolder): Promise<string> {
    const editor = vscode.window.activeTextEditor;
    const word = wordAtCursor();
    if (editor?.document.uri.scheme !== "file" || /[^\p{L}\p{N}_$]/u.test(word)) {
      return word;
    }
    const cursor = cursorAt(editor.document, editor.selection.start);
    const found = await this.server.request("rlm/cursor", folder, cursor).catch(() => undefined);
    return found && found.ids.length <= 1 ? (found.ids[0] ?? found.enclosing ?? word) : word;
  }

  private async list<Method extends keyof Replies>(question: Question<Method>): Promise<Replies[Method] | undefined> {
    const { folder, title, method, params, toRows } = question;
    this.latest = question;
    this.results.clear(`${title}…`);
    const roomy = { ...params, maxChars: MAX_CHARS };
    try {
      const reply = await cancellable("Asking rlm-lsp", (token) => this.server.request(method, folder, roomy, token));
      if (this.latest !== question) {
        return undefined;
      }
      if (reply) {
        await this.results.show(await rootOf(this.server, folder), title, toRows(reply));
      } else {
        this.results.clear(`${title}: cancelled.`);
      }
      return reply;
    } catch (error) {
      if (this.latest === question) {
        this.results.clear(`${title}: ${messageOf(error)}`);
      }
      throw error;
    }
  }
}

function grepRows(reply: Replies["rlm/grep"]): Row[] {
  const files = byFile(reply.matches);
  const count = { label: `${plural(reply.matches.length, "line")} in ${plural(files.length, "file")}` };
  return withNotes(reply, files.length > 1 ? [count, ...files] : files);
}

function ask(title: string, prompt: string, value = ""): Thenable<string | undefined> {
  return vscode.window.showInputBox({ title, prompt, value });
}

function nameIn(selector: string): string {
  return selector.replace(/^[^:]*\.\w+::/, "");
}
