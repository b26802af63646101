/** The control for each type of setting. */
import { Dices, PenLine, Upload } from 'lucide-react';
import type { Setting } from '../api/catalogue';
import { messageOf } from '../api/client';
import { IconButton } from '../controls/IconButton';
import { NumberField, Slider } from '../controls/NumberField';
import { TextField } from '../controls/TextField';
import { askForFile } from '../files/transfer';
import { hasSigil } from '../graph/links';
import { title } from '../graph/names';
import { isVec2 } from '../graph/types';
import { newSeed } from '../state/actions';
import { showMap, useWorkspace } from '../state/workspace';
import { CurveEditor } from './CurveEditor';
import { ColorField, GradientEditor, isColor } from './GradientEditor';

export interface ValueProps {
  label: string;
  setting: Setting;
  /** Undefined while the setting is left out. */
  value: unknown;
  onChange: (value: unknown) => void;
}

function NumberEditor({ label, setting, value, onChange }: ValueProps) {
  const shown = value ?? (setting.optional ? undefined : setting.default);
  return (
    <>
      {typeof shown !== 'string' && (
        <Slider
          label={`${label} slider`}
          setting={setting}
          value={Number(shown ?? setting.default) || 0}
          onChange={onChange}
        />
      )}
      <NumberField
        label={label}
        value={shown}
        unit={setting.unit}
        placeholder="none"
        onChange={onChange}
      />
    </>
  );
}

function PairEditor({ label, setting, value, onChange }: ValueProps) {
  const shown = value ?? (setting.optional ? undefined : setting.default);
  const pair: unknown[] = Array.isArray(shown) ? shown : [shown, shown];
  const parts = setting.type === 'range' ? ['low', 'high'] : ['x', 'y'];
  const change = (index: number, part: unknown) => {
    // A square stays square until its second side is changed.
    if (setting.type === 'pair' && index === 0 && pair[0] === pair[1]) {
      return onChange(part);
    }
    const other =
      pair[1 - index] ??
      (setting.type === 'range' && typeof part === 'number'
        ? index
          ? Math.min(0, part - 1)
          : part + 1
        : part);
    onChange(part === undefined ? undefined : index ? [other, part] : [part, other]);
  };
  return parts.map((part, index) => (
    <NumberField
      key={part}
      label={`${label} ${part}`}
      value={pair[index]}
      unit={setting.unit}
      placeholder={part}
      onChange={(next) => change(index, next)}
    />
  ));
}

/** For anything that has no better control, or holds something its control cannot show. */
function JsonEditor({ label, value, onChange }: ValueProps) {
  const commit = (text: string) => {
    try {
      onChange(text.trim() === '' ? undefined : JSON.parse(text));
    } catch (error) {
      return messageOf(error);
    }
  };
  return (
    <TextField
      label={label}
      className="code"
      value={JSON.stringify(value) ?? ''}
      onCommit={commit}
    />
  );
}

function TextEditor({ label, setting, value, onChange }: ValueProps) {
  const pick = async () => {
    const name = await askForFile();
    if (name) {
      onChange(name);
    }
  };
  return (
    <>
      <TextField
        label={label}
        className="code"
        value={String(value ?? setting.default ?? '')}
        onCommit={(text) => onChange(text || undefined)}
      />
      {setting.type === 'file' && <IconButton icon={Upload} label="Choose a file" onClick={pick} />}
    </>
  );
}

function PointsEditor({ value }: ValueProps) {
  const drawing = useWorkspace((state) => state.drawing);
  const count = Array.isArray(value) ? value.length : 0;
  const toggle = () => {
    showMap();
    useWorkspace.setState({ drawing: !drawing });
  };
  return (
    <>
      <span className="quiet grow">{count === 1 ? '1 point' : `${count} points`}</span>
      <IconButton
        icon={PenLine}
        label="Draw on the map"
        showLabel
        pressed={drawing}
        onClick={toggle}
      />
    </>
  );
}

export function ValueEditor(props: ValueProps) {
  const { label, setting, value, onChange } = props;
  const shown = value ?? setting.default;
  const isList = (test: (item: unknown) => boolean) =>
    Array.isArray(shown) && shown.length > 0 && shown.every(test);
  if (hasSigil(value, '$') || hasSigil(value, '=')) {
    return <NumberField label={label} value={value} onChange={onChange} />;
  }
  switch (setting.type) {
    case 'field':
    case 'number':
    case 'integer':
      return <NumberEditor {...props} />;
    case 'seed':
      return (
        <>
          <NumberField label={label} value={shown ?? 0} onChange={onChange} />
          <IconButton icon={Dices} label="New seed" showLabel onClick={() => onChange(newSeed())} />
        </>
      );
    case 'boolean':
      return (
        <input
          type="checkbox"
          role="switch"
          aria-label={label}
          checked={shown === true}
          onChange={(event) => onChange(event.target.checked)}
        />
      );
    case 'choice':
      return (
        <select
          aria-label={label}
          value={String(shown ?? '')}
          onChange={(event) => onChange(event.target.value)}
        >
          {!setting.choices?.includes(shown as string) && <option>{String(shown ?? '')}</option>}
          {setting.choices?.map((choice) => (
            <option key={choice} value={choice}>
              {title(choice)}
            </option>
          ))}
        </select>
      );
    case 'position':
    case 'pair':
    case 'range':
      return <PairEditor {...props} />;
    case 'color':
    case 'colors':
      return (
        <ColorField label={label} color={isColor(shown) ? shown : '#808080'} onChange={onChange} />
      );
    case 'curve':
      return isList(isVec2) ? (
        <CurveEditor label={label} points={shown as []} onChange={onChange} />
      ) : (
        <JsonEditor {...props} />
      );
    case 'gradient': {
      const isStop = (stop: unknown) =>
        Array.isArray(stop) && Number.isFinite(stop[0]) && isColor(stop[1]);
      if (value === undefined && (setting.optional || !shown)) {
        return (
          <button
            type="button"
            onClick={() =>
              onChange([
                [0, '#3d6b35'],
                [0.6, '#9c8563'],
                [1, '#f4f4f6'],
              ])
            }
          >
            Make a gradient
          </button>
        );
      }
      return isList(isStop) ? (
        <GradientEditor label={label} stops={shown as []} onChange={onChange} />
      ) : (
        <JsonEditor {...props} />
      );
    }
    case 'points':
      return <PointsEditor {...props} value={shown} />;
    case 'shapes':
      return <span className="quiet">Wire shapes into this input.</span>;
    case 'formula':
    case 'file':
    case 'text':
      return <TextEditor {...props} />;
    default:
      return <JsonEditor {...props} />;
  }
}
