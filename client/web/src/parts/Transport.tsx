// Play, pause, step, speed and the scrubber, and their keys.
import { useEffect } from "preact/hooks";
import { RISING, type Player } from "../state/player";
import { count } from "../words";
import { IconButton } from "./Button";

const SPEEDS = [0.5, 1, 2, 5, 20, 100, 1000];

function useKeys(player: Player): void {
  useEffect(() => {
    const actions: Record<string, (() => void) | undefined> = {
      " ": () => player.toggle(),
      ArrowLeft: () => player.step(-1),
      ArrowRight: () => player.step(1),
      Home: () => player.seek(0),
      End: () => player.seek(Infinity),
    };
    const press = (event: KeyboardEvent) => {
      const action = actions[event.key];
      const owners = `input, select, textarea, dialog${event.key === " " ? ", button, summary" : ""}`;
      if (!action || event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey)
        return;
      if (event.target instanceof Element && event.target.closest(owners)) return;
      event.preventDefault();
      action();
    };
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  }, [player]);
}

export function Transport({ player, unit }: { player: Player; unit: string }) {
  useKeys(player);
  const position = player.position.value;
  const length = player.reel.length();
  const playing = player.playing.value;
  return (
    <div class="transport" role="group" aria-label="Playback">
      <IconButton icon="first" label="To the start" onClick={() => player.seek(0)} />
      <IconButton icon="back" label="Step back" onClick={() => player.step(-1)} />
      <IconButton
        class="square primary"
        icon={playing ? "pause" : "play"}
        label={playing ? "Pause" : "Play"}
        onClick={() => player.toggle()}
      />
      <IconButton icon="forward" label="Step forward" onClick={() => player.step(1)} />
      <IconButton icon="last" label="To the end" onClick={() => player.seek(Infinity)} />
      <input
        type="range"
        aria-label={unit}
        min={0}
        max={length}
        value={position}
        onInput={(event) => player.seek(event.currentTarget.valueAsNumber)}
      />
      <span class="position">
        {unit} {count(position)} of {count(length)}
      </span>
      <select
        aria-label="Speed"
        value={player.speed.value}
        onChange={(event) => (player.speed.value = Number(event.currentTarget.value))}
      >
        <option value={RISING}>Speeding up</option>
        {SPEEDS.map((speed) => (
          <option value={speed}>{speed} a second</option>
        ))}
      </select>
    </div>
  );
}
