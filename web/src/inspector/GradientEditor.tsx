import { useState, type PointerEvent } from 'react';
import { movable, pointIn } from '../controls/dragging';
import { NumberField } from '../controls/NumberField';
import { significant } from '../controls/numbers';
import { TextField } from '../controls/TextField';
import { between, spanOf, withStop } from './CurveEditor';

export type Stop = [number, string];

const WIDTH = 272;

export function isColor(value: unknown): value is string {
  return typeof value === 'string' && /^#([0-9a-f]{2}){3,4}$/i.test(value);
}

export function isStop(value: unknown): value is Stop {
  return Array.isArray(value) && Number.isFinite(value[0]) && isColor(value[1]);
}

export function ColorField({
  label,
  color,
  onChange,
}: {
  label: string;
  color: string;
  onChange: (color: string) => void;
}) {
  return (
    <>
      <input
        type="color"
        aria-label={`${label} picker`}
        value={color.slice(0, 7)}
        onChange={(event) => onChange(event.target.value + color.slice(7))}
      />
      <TextField
        label={label}
        value={color}
        onCommit={(text) => (isColor(text) ? onChange(text) : 'Enter #rrggbb or #rrggbbaa.')}
      />
    </>
  );
}

export function GradientEditor({
  label,
  stops,
  onChange,
}: {
  label: string;
  stops: Stop[];
  onChange: (stops: Stop[]) => void;
}) {
  const [picked, pick] = useState(0);
  const current = Math.min(picked, stops.length - 1);
  const [low, high] = spanOf(stops.map(([x]) => x));
  const toPixels = (x: number) => ((x - low) / (high - low)) * WIDTH;
  const toPlace = (pixels: number) => significant(low + (pixels / WIDTH) * (high - low), 3);
  const add = (event: PointerEvent) => {
    const place = toPlace(pointIn(event.currentTarget, event)[0]);
    const next = withStop(stops, [place, (stops.findLast(([x]) => x <= place) ?? stops[0])[1]]);
    pick(next.findIndex(([x]) => x === place));
    onChange(next);
  };
  const background = `linear-gradient(to right, ${stops.map(([x, color]) => `${color} ${toPixels(x)}px`)})`;
  return (
    <div className="gradient" role="group" aria-label={label}>
      <div
        className="bar"
        style={{ width: WIDTH, background }}
        title="Click to add a stop; double-click one to remove it"
        onPointerDown={add}
      >
        {stops.map(([x, color], index) => (
          <span
            key={index}
            className="stop"
            aria-pressed={index === current}
            style={{ left: toPixels(x), background: color }}
            onFocus={() => pick(index)}
            {...movable(
              `${label} stop at ${x}`,
              ([dx]) =>
                onChange(
                  stops.with(index, [
                    between(stops, index, toPlace(toPixels(x) + dx), [low, high]),
                    color,
                  ]),
                ),
              () => stops.length > 2 && onChange(stops.toSpliced(index, 1)),
            )}
          />
        ))}
      </div>
      <div className="inline">
        <ColorField
          label="Stop colour"
          color={stops[current][1]}
          onChange={(color) => onChange(stops.with(current, [stops[current][0], color]))}
        />
        <NumberField
          label="Stop position"
          value={stops[current][0]}
          onChange={(x) =>
            typeof x === 'number' &&
            onChange(withStop(stops.toSpliced(current, 1), [x, stops[current][1]]))
          }
        />
      </div>
    </div>
  );
}
