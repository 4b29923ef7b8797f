// Form fields, each bound to one of the settings by its name.
import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";
import { set, settings } from "../state/workspace";
import { Message } from "./Message";

interface FieldProps {
  name: string;
  label: string;
  /** The value to show while the setting is not given. */
  preset?: string;
  domain?: string;
  hint?: string;
}

function Labelled({
  id,
  label,
  domain,
  hint,
  wide,
  children,
}: Omit<FieldProps, "name"> & { id: string; wide?: boolean; children: ComponentChildren }) {
  return (
    <div class={wide ? "field wide" : "field"}>
      <span>
        <label for={id}>{label}</label> <small>{domain}</small>
      </span>
      {children}
      {hint && (
        <p class="hint" id={`${id}-hint`}>
          <Message text={hint} />
        </p>
      )}
    </div>
  );
}

interface TextFieldProps extends FieldProps {
  placeholder?: string;
  shape?: "short" | "wide" | "lines";
  range?: { min?: string; max?: string };
}

export function TextField({
  name,
  preset = "",
  placeholder = preset,
  shape = "short",
  range,
  ...rest
}: TextFieldProps) {
  const id = useId();
  const common = {
    id,
    placeholder,
    value: settings.value[name] ?? preset,
    spellcheck: false,
    autocomplete: "off",
    "aria-describedby": rest.hint && `${id}-hint`,
    onInput: (event: { currentTarget: { value: string } }) =>
      set({ [name]: event.currentTarget.value }),
  };
  return (
    <Labelled id={id} wide={shape !== "short"} {...rest}>
      {shape === "lines" ? (
        <textarea rows={3} {...common} />
      ) : (
        <input type={range ? "number" : "text"} {...range} {...common} />
      )}
    </Labelled>
  );
}

export type Choice = [value: string, label: string];

export function ChoiceField({
  name,
  preset = "",
  choices,
  ...rest
}: FieldProps & { choices: Choice[] }) {
  const id = useId();
  const value = settings.value[name] || preset;
  // A link or an edit may leave a value that is not on offer. It is sent, so it must show.
  const all: Choice[] = choices.some(([other]) => other === value)
    ? choices
    : [[value, value], ...choices];
  return (
    <Labelled id={id} {...rest}>
      <select
        id={id}
        value={value}
        aria-describedby={rest.hint && `${id}-hint`}
        onChange={(event) => set({ [name]: event.currentTarget.value })}
      >
        {all.map(([choice, label]) => (
          <option value={choice}>{label}</option>
        ))}
      </select>
    </Labelled>
  );
}
