/** Labels turn `$(name)` into an icon, and notifications turn `[a](b)` into a link. A zero-width space stops both. */
export function literal(text: string): string {
  return text.replace(/(?<=[$\]])\(/g, "\u200b(");
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
