/** A message from the server, which quotes code in backticks. */
export function Message({ text }: { text: string }) {
  return text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 ? <code>{part}</code> : part));
}
