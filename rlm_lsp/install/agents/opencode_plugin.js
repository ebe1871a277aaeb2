// Runs rlm-lsp's edit hook, which says what a tool's edits broke. opencode has no field for added context, so the
// lines follow the tool's own output.
import { execFile } from "node:child_process";

const PROGRAM = "rlm-hook";
const ONLY_READ = new Set(["read", "grep", "glob", "list", "webfetch", "websearch", "todowrite", "skill"]);

function runHook(event) {
  return new Promise((resolve) => {
    const child = execFile(PROGRAM, ["edit"], { timeout: 15000 }, (error, printed) => {
      resolve(error || !printed ? "" : JSON.parse(printed).hookSpecificOutput.additionalContext);
    });
    child.stdin.on("error", () => {});
    child.stdin.end(JSON.stringify(event));
  });
}

export const RlmLsp = async ({ directory }) => {
  const starts = new Map();
  return {
    "tool.execute.before": async ({ sessionID }) => {
      if (!starts.has(sessionID)) {
        starts.set(sessionID, runHook({ hook_event_name: "SessionStart", session_id: sessionID, cwd: directory }));
      }
      await starts.get(sessionID);
    },
    "tool.execute.after": async ({ tool, sessionID, args }, result) => {
      if (ONLY_READ.has(tool) || typeof result?.output !== "string") return;
      const event = { hook_event_name: "PostToolUse", session_id: sessionID, cwd: directory, tool_input: args };
      const context = await runHook(event);
      if (context) result.output += `\n\n${context}`;
    },
  };
};
