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

interface LabelledProps extends FieldProps {
  wide?: boolean;
  /** Makes the control, given the attributes that tie it to its label, hint and setting. */
  children: (bound: object) => ComponentChildren;
}

function Labelled({ name, label, domain, hint, wide, children }: LabelledProps) {
  const id = useId();
  const onInput = (event: { currentTarget: { value: string } }) =>
    set({ [name]: event.currentTarget.value });
  return (
    <div class={wide ? "field wide" : "field"}>
      <span>
        <label for={id}>{label}</label> <small>{domain}</small>
      </span>
      {children({ id, onInput, "aria-describedby": hint && `${id}-hint` })}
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

export function TextField(props: TextFieldProps) {
  const { name, preset = "", placeholder = preset, shape = "short", range } = props;
  const value = settings.value[name] ?? preset;
  const common = { placeholder, value, spellcheck: false, autocomplete: "off" };
  return (
    <Labelled wide={shape !== "short"} {...props}>
      {(bound) =>
        shape === "lines" ? (
          <textarea rows={3} {...common} {...bound} />
        ) : (
          <input type={range ? "number" : "text"} {...range} {...common} {...bound} />
        )
      }
    </Labelled>
  );
}

export type Choice = [value: string, label: string];

export function ChoiceField({ choices, ...props }: FieldProps & { choices: Choice[] }) {
  const value = settings.value[props.name] || (props.preset ?? "");
  // A link or an edit may leave a value that is not on offer. It is sent, so it must show.
  const all: Choice[] = choices.some(([other]) => other === value)
    ? choices
    : [[value, value], ...choices];
  return (
    <Labelled {...props}>
      {(bound) => (
        <select value={value} {...bound}>
          {all.map(([choice, label]) => (
            <option value={choice}>{label}</option>
          ))}
        </select>
      )}
    </Labelled>
  );
}
