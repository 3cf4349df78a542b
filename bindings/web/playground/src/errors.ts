/** What went wrong, in words. */
export function causeOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The same, with the file's name in front unless it is there already. */
export function causeIn(file: string, error: unknown): string {
  const cause = causeOf(error);
  return cause.includes(file) ? cause : `${file}: ${cause}`;
}
