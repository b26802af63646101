import { useMemo, useState, type CSSProperties } from 'react';
import type { Setting } from '../api/catalogue';
import { hasSigil } from '../graph/links';
import { scaleFor, significant, unitSymbol } from './numbers';
import { TextField } from './TextField';

interface FieldProps {
  label: string;
  value: unknown;
  unit?: string;
  placeholder?: string;
  onChange: (value: number | string | undefined) => void;
}

/** Takes a number, a "$parameter" or an "=formula". Emptying it gives undefined. */
export function NumberField({ label, value, unit, placeholder, onChange }: FieldProps) {
  const commit = (typed: string) => {
    const text = typed.trim();
    const isComputed = hasSigil(text, '$') || hasSigil(text, '=');
    if (!isComputed && !Number.isFinite(Number(text))) {
      return 'Enter a number such as 1250.5, a $parameter or an =formula.';
    }
    onChange(isComputed ? text : text === '' ? undefined : Number(text));
  };
  return (
    <span className="number">
      <TextField
        label={label}
        value={String(value ?? '')}
        placeholder={placeholder}
        inputMode="decimal"
        onCommit={commit}
      />
      {unit && <span className="unit">{unitSymbol(unit)}</span>}
    </span>
  );
}

interface SliderProps {
  label: string;
  setting: Setting;
  value: number;
  onChange: (value: number) => void;
}

const STOPS = 1000;
const KEY_STEPS: Record<string, number> = {
  ArrowRight: 1,
  ArrowUp: 1,
  ArrowLeft: -1,
  ArrowDown: -1,
};

export function Slider({ label, setting, value, onChange }: SliderProps) {
  // The scale grows to hold a typed value, but must not shrink under a moving thumb.
  const [largest, setLargest] = useState(Math.abs(value));
  if (Math.abs(value) > largest) {
    setLargest(Math.abs(value));
  }
  const scale = useMemo(() => scaleFor(setting, largest), [setting, largest]);
  const travel = scale.toTravel(value);
  /** A key press goes as far as it takes to reach another value. */
  const step = (direction: number) => {
    for (let to = travel + direction / 100; Math.abs(to - travel) <= 1; to += direction / 100) {
      if (Math.sign(scale.toValue(to) - value) === direction) {
        return onChange(scale.toValue(to));
      }
    }
  };
  return (
    <input
      type="range"
      aria-label={label}
      aria-valuetext={`${significant(value, 6)} ${setting.unit ?? ''}`}
      max={STOPS}
      value={Math.round(travel * STOPS)}
      style={{ '--fill': `${travel * 100}%` } as CSSProperties}
      onChange={(event) => onChange(scale.toValue(event.target.valueAsNumber / STOPS))}
      onKeyDown={(event) => {
        if (event.key in KEY_STEPS) {
          event.preventDefault();
          step(KEY_STEPS[event.key]);
        }
      }}
    />
  );
}
