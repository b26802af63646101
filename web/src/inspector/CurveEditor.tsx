import { useState, type PointerEvent } from 'react';
import { movable, pointIn } from '../controls/dragging';
import { NumberField } from '../controls/NumberField';
import { clamp, formatNumber, significant } from '../controls/numbers';
import type { Vec2 } from '../graph/types';

const WIDTH = 272;
const HEIGHT = 130;

/** Keeps a stop strictly between its neighbours, or within `limits` at either end. */
export function between(
  stops: [number, unknown][],
  index: number,
  x: number,
  [low, high]: Vec2,
): number {
  const gap = (high - low) / 500;
  const least = index > 0 ? stops[index - 1][0] + gap : low;
  const most = index + 1 < stops.length ? stops[index + 1][0] - gap : high;
  return least < most ? significant(clamp(x, least, most), 6) : stops[index][0];
}

export function withStop<T>(stops: [number, T][], stop: [number, T]): [number, T][] {
  return [...stops.filter(([x]) => x !== stop[0]), stop].sort((a, b) => a[0] - b[0]);
}

export function spanOf(values: number[]): Vec2 {
  return [Math.min(0, ...values), Math.max(1, ...values)];
}

export function CurveEditor({
  label,
  points,
  onChange,
}: {
  label: string;
  points: Vec2[];
  onChange: (points: Vec2[]) => void;
}) {
  const [picked, pick] = useState(0);
  const current = Math.min(picked, points.length - 1);
  const retype = (axis: number, value: unknown) => {
    if (typeof value === 'number') {
      const point = points[current].with(axis, value) as Vec2;
      const next = withStop(points.toSpliced(current, 1), point);
      pick(next.indexOf(point));
      onChange(next);
    }
  };
  const xs = spanOf(points.map(([x]) => x));
  const ys = spanOf(points.map(([, y]) => y));
  const toPixels = ([x, y]: Vec2): Vec2 => [
    ((x - xs[0]) / (xs[1] - xs[0])) * WIDTH,
    ((ys[1] - y) / (ys[1] - ys[0])) * HEIGHT,
  ];
  const toPoint = ([x, y]: Vec2): Vec2 => [
    significant(xs[0] + clamp(x / WIDTH, 0, 1) * (xs[1] - xs[0]), 3),
    significant(ys[1] - clamp(y / HEIGHT, 0, 1) * (ys[1] - ys[0]), 3),
  ];
  const add = (event: PointerEvent) =>
    onChange(withStop(points, toPoint(pointIn(event.currentTarget, event))));
  const line = points.map((point) => toPixels(point).join()).join(' ');
  return (
    <div className="grow">
      <svg
        className="curve"
        width={WIDTH}
        height={HEIGHT}
        role="group"
        aria-label={label}
        onPointerDown={add}
      >
        <title>Click to add a point; double-click one to remove it</title>
        {[0.25, 0.5, 0.75].map((at) => (
          <path
            key={at}
            className="grid"
            d={`M${at * WIDTH} 0v${HEIGHT}M0 ${at * HEIGHT}h${WIDTH}`}
          />
        ))}
        <polygon points={`0,${HEIGHT} ${line} ${WIDTH},${HEIGHT}`} />
        <polyline points={line} />
        {points.map((point, index) => {
          const [cx, cy] = toPixels(point);
          const move = ([dx, dy]: Vec2) => {
            const [x, y] = toPoint([cx + dx, cy + dy]);
            onChange(points.with(index, [between(points, index, x, xs), y]));
          };
          const remove = () => points.length > 2 && onChange(points.toSpliced(index, 1));
          const name = `${label} point ${point.map((value) => formatNumber(value)).join(', ')}`;
          return (
            <circle
              key={index}
              className="handle"
              cx={cx}
              cy={cy}
              r={index === current ? 6 : 4.5}
              onFocus={() => pick(index)}
              {...movable(name, move, remove)}
            />
          );
        })}
      </svg>
      <div className="inline">
        {['From', 'To'].map((part, axis) => (
          <NumberField
            key={part}
            label={`${part} value of the point`}
            value={points[current][axis]}
            onChange={(value) => retype(axis, value)}
          />
        ))}
      </div>
    </div>
  );
}
