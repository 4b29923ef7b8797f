// The form beside every view: parameters, start, strategy and limits.
import type { Param } from "#messages";
import { view } from "../state/navigation";
import { DEFAULT_TRACE_EVENTS, givenParams, MAX_SOLUTIONS } from "../state/requests";
import { busy, canStart, start, stop } from "../state/searches";
import { checked, puzzle, settings } from "../state/workspace";
import { count, sentence } from "../words";
import { Button } from "./Button";
import { ChoiceField, TextField } from "./Fields";
import { Message } from "./Message";
import { OptionFields, StrategyFields } from "./StrategyFields";

function ParamField({ param }: { param: Param }) {
  const { name, kind, value, domain, min, max, comment, truncated } = param;
  const common = {
    name: `param.${name}`,
    label: name,
    domain,
    preset: value,
    hint: sentence(comment),
  };
  const choices = kind === "PARAM_KIND_BOOLEAN" ? ["True", "False"] : param.choices;
  if (choices.length > 0)
    return (
      <ChoiceField {...common} domain="" choices={choices.map((choice) => [choice, choice])} />
    );
  if (kind === "PARAM_KIND_INTEGER") return <TextField {...common} range={{ min, max }} />;
  // A browser drops the line breaks of what is pasted into a field of one line.
  const isLong =
    truncated || ["PARAM_KIND_TEXT", "PARAM_KIND_TABLE", "PARAM_KIND_DICT"].includes(kind);
  const shape = isLong ? "lines" : kind === "PARAM_KIND_LIST" ? "wide" : "short";
  return (
    <TextField {...common} shape={shape} placeholder={truncated ? "as in the rules" : value} />
  );
}

function Parameters() {
  const params = puzzle.value?.params ?? [];
  const strays = Object.keys(givenParams(settings.value)).filter(
    (name) => !params.some((param) => param.name === name),
  );
  if (params.length + strays.length === 0) return null;
  return (
    <fieldset>
      <legend>Parameters</legend>
      {params.map((param) => (
        <ParamField key={param.name} param={param} />
      ))}
      {strays.map((name) => (
        <TextField key={name} name={`param.${name}`} label={name} />
      ))}
    </fieldset>
  );
}

function Faults() {
  const faults = checked.value?.diagnostics ?? [];
  const [first] = faults;
  if (!first || view.value === "rules") return null;
  return (
    <p class="fault" role="alert">
      <Message text={`${sentence(first.message)}${first.hint && ` (${first.hint})`}. `} />
      {first.line > 0 && <a href="#rules">See line {first.line}</a>}
    </p>
  );
}

function SearchFields() {
  const isPath = puzzle.value?.task === "TASK_PATH" || puzzle.value?.task === "TASK_BLIND_PATH";
  const isComparing = view.value === "compare";
  return (
    <>
      {!isComparing && (
        <fieldset>
          <legend>Search</legend>
          <StrategyFields side="" explained />
        </fieldset>
      )}
      <details>
        <summary>{isComparing ? "Options on the left" : "Options"}</summary>
        <OptionFields side="" />
        {(isPath || settings.value.solutions) && (
          <ChoiceField
            name="solutions"
            label="Solutions"
            hint={`At most ${MAX_SOLUTIONS} are listed.`}
            choices={[
              ["", "the first"],
              ["all", "all cheapest"],
              ["count", "count them"],
              ["goals", "every goal"],
            ]}
          />
        )}
      </details>
      {isComparing && (
        <details>
          <summary>Options on the right</summary>
          <OptionFields side="rival." />
        </details>
      )}
      <details>
        <summary>Limits</summary>
        <TextField name="nodes" label="Nodes" placeholder="none" />
        <TextField name="depth" label="Depth" placeholder="none" />
        <TextField name="seconds" label="Seconds" placeholder="the server’s" />
        <TextField name="memory" label="Memory, MiB" placeholder="the server’s" />
        <TextField name="events" label="Events to draw" placeholder={count(DEFAULT_TRACE_EVENTS)} />
      </details>
    </>
  );
}

export function Setup() {
  const described = puzzle.value;
  return (
    <form
      class="setup"
      aria-label="Settings"
      noValidate
      onSubmit={(event) => {
        event.preventDefault();
        start();
        // On a narrow screen the view lies below the form.
        document.querySelector("main")?.scrollIntoView();
      }}
    >
      <div class="fields">
        <h1>{described?.title || "Untitled"}</h1>
        <p class="description">{described?.description}</p>
        <Parameters />
        <fieldset>
          <legend>Position</legend>
          <TextField
            name="start"
            label="Start"
            shape="wide"
            placeholder={described?.start?.state ? described.start.text : "as in the rules"}
          />
          {(described?.kind !== "PUZZLE_KIND_GAME" || settings.value.goal) && (
            <TextField name="goal" label="Goal" shape="wide" placeholder="as in the rules" />
          )}
        </fieldset>
        {view.value !== "play" && <SearchFields />}
      </div>
      <footer>
        <Faults />
        <Button
          icon="play"
          type="submit"
          class="primary"
          title="Ctrl+Enter"
          disabled={!canStart.value}
        >
          Run
        </Button>
        {busy.value ? (
          <Button icon="stop" onClick={stop}>
            Cancel
          </Button>
        ) : (
          <Button title="Put every field back" onClick={() => (settings.value = {})}>
            Reset
          </Button>
        )}
      </footer>
    </form>
  );
}
