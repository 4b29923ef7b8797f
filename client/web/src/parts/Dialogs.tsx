// The page's dialogs: a token, a link, and saving to the catalog.
import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { messageOf, token } from "../api/gateway";
import { slug } from "../export/download";
import { link } from "../state/navigation";
import { caller, setToken } from "../state/server";
import { puzzle, rules, save } from "../state/workspace";
import { sentence } from "../words";
import { Button } from "./Button";

export const dialog = signal<"token" | "link" | "save" | undefined>(undefined);

interface DialogProps {
  title: string;
  action: string;
  /** The dialog closes after this, unless it throws. */
  onSubmit: (field: (name: string) => string) => void | Promise<void>;
  children: ComponentChildren;
}

function Dialog({ title, action, onSubmit, children }: DialogProps) {
  const element = useRef<HTMLDialogElement>(null);
  const [failure, setFailure] = useState("");
  useLayoutEffect(() => element.current?.showModal(), []);
  const close = () => element.current?.close();
  const submit = async (form: FormData) => {
    await onSubmit((name) => (form.get(name) as string | null)?.trim() ?? "");
    close();
  };
  return (
    <dialog ref={element} aria-label={title} onClose={() => (dialog.value = undefined)}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          submit(new FormData(event.currentTarget)).catch((error: unknown) =>
            setFailure(messageOf(error)),
          );
        }}
      >
        <h2>{title}</h2>
        {children}
        {failure && (
          <p class="fault" role="alert">
            {sentence(failure)}
          </p>
        )}
        <footer>
          <Button onClick={close}>Close</Button>
          <Button type="submit" class="primary">
            {action}
          </Button>
        </footer>
      </form>
    </dialog>
  );
}

function TokenDialog() {
  const submit: DialogProps["onSubmit"] = (field) => {
    if (/[^!-~]/.test(field("token")))
      throw new Error("A token has no spaces, and only plain letters, digits and signs.");
    setToken(field("token"), field("remember") !== "");
  };
  return (
    <Dialog title="Your token" action="Use this token" onSubmit={submit}>
      <p>
        {caller.value?.name
          ? `The server knows you as ${caller.value.name}. Empty the field to sign out.`
          : "A shared server knows you by a token, which your teacher hands out."}
      </p>
      <label>
        Token
        <input name="token" type="password" autocomplete="off" defaultValue={token.value} />
      </label>
      <label class="check">
        <input name="remember" type="checkbox" />
        Remember it on this computer
      </label>
    </Dialog>
  );
}

function LinkDialog() {
  const copy: DialogProps["onSubmit"] = async (field) => {
    if (!isSecureContext)
      throw new Error("Without HTTPS a page may not copy. Select the link, and copy it by hand.");
    await navigator.clipboard.writeText(field("link"));
  };
  return (
    <Dialog title="Share" action="Copy the link" onSubmit={copy}>
      <p>This link carries the puzzle and its settings, and never your token.</p>
      <label>
        Link
        <input
          name="link"
          type="text"
          readOnly
          value={link()}
          onFocus={(event) => event.currentTarget.select()}
        />
      </label>
    </Dialog>
  );
}

function SaveDialog() {
  const prefix = caller.value?.write_prefix ?? "";
  const current = rules.value?.name ?? "";
  const name = current.startsWith(prefix)
    ? current.slice(prefix.length)
    : current.replace(/.*\//, "");
  return (
    <Dialog
      title="Save on the server"
      action="Save"
      onSubmit={(field) => save(prefix + field("name"))}
    >
      <p>The puzzle joins the gallery{prefix && `, under ${prefix}`}.</p>
      <label>
        Name
        <input
          name="name"
          type="text"
          required
          spellcheck={false}
          defaultValue={name || slug(puzzle.value?.title)}
        />
      </label>
    </Dialog>
  );
}

export function Dialogs() {
  const Open =
    dialog.value && { token: TokenDialog, link: LinkDialog, save: SaveDialog }[dialog.value];
  return Open ? <Open /> : null;
}
