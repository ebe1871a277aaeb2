/** Which standard features are on. The server offers each that any language wants, and the rest is filtered here. */

import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient/node";

const FEATURES = [
  "documentSymbol",
  "workspaceSymbol",
  "foldingRange",
  "hover",
  "definition",
  "references",
  "implementation",
  "callHierarchy",
  "typeHierarchy",
  "rename",
] as const;

type Feature = (typeof FEATURES)[number];

export function isOn(feature: Feature, scope?: vscode.ConfigurationScope): boolean {
  return vscode.workspace.getConfiguration("rlm.features", scope).get(feature) === true;
}

function isOnAnywhere(feature: Feature): boolean {
  const uris = [undefined, ...(vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri)];
  return uris.some((uri) => {
    const languages = vscode.workspace.getConfiguration("rlm.features", uri).inspect(feature)?.languageIds ?? [];
    return isOn(feature, uri) || languages.some((languageId) => isOn(feature, { uri, languageId }));
  });
}

export function wantedFeatures(): Record<string, boolean> {
  return Object.fromEntries(FEATURES.map((feature) => [feature, isOnAnywhere(feature)]));
}

export const featureFilter: Middleware = {
  provideDocumentSymbols: (document, token, next) => (isOn("documentSymbol", document) ? next(document, token) : null),
  provideHover: (document, position, token, next) => (isOn("hover", document) ? next(document, position, token) : null),
  provideDefinition: (document, position, token, next) =>
    isOn("definition", document) ? next(document, position, token) : null,
  provideReferences: (document, position, context, token, next) =>
    isOn("references", document) ? next(document, position, context, token) : null,
  provideImplementation: (document, position, token, next) =>
    isOn("implementation", document) ? next(document, position, token) : null,
  prepareCallHierarchy: (document, position, token, next) =>
    isOn("callHierarchy", document) ? next(document, position, token) : null,
  prepareTypeHierarchy: (document, position, token, next) =>
    isOn("typeHierarchy", document) ? next(document, position, token) : null,
  prepareRename: (document, position, token, next) =>
    isOn("rename", document) ? next(document, position, token) : null,
  async provideFoldingRanges(document, context, token, next) {
    const ranges = isOn("foldingRange", document) ? await next(document, context, token) : null;
    // An empty list would take away VS Code's own folding by indentation.
    return ranges?.length ? ranges : null;
  },
};
