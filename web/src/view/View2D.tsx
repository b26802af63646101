import { Maximize, Waves } from 'lucide-react';
import {
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
  type PointerEvent,
  type WheelEvent,
} from 'react';
import { drag, pointIn } from '../controls/dragging';
import { IconButton } from '../controls/IconButton';
import { clamp, formatNumber, roundStep, significant } from '../controls/numbers';
import type { Vec2 } from '../graph/types';
import { usePreview, type Picture } from '../live/preview';
import { usePreferences, useWorkspace } from '../state/workspace';
import { appendPoint, Handles, type Projection } from './Handles';
import { contourInterval, MapPicture } from './MapPicture';
import { sampleAt, type Extent } from './raster';
import { ScaleBar } from './ScaleBar';
import { startShape, Tools } from './Tools';

/** Relative to the whole world in view, so that it outlives a change of the world's size. */
const HOME = { zoom: 1, pan: [0, 0] as Vec2 };
const TOOLS_WIDTH = 46;
const EMPTY_WORLD: Extent = { center: [0, 0], size: [4096, 4096], resolution: [1, 1] };

function project(
  { center, size }: Extent,
  [width, height]: Vec2,
  { zoom, pan }: typeof HOME,
): Projection {
  const metresPerPixel =
    Math.max(size[0] / Math.max(1, width - 2 * TOOLS_WIDTH), size[1] / Math.max(1, height - 24)) /
    zoom;
  const [left, top] = [width / 2 + pan[0], height / 2 + pan[1]];
  const grain = roundStep(metresPerPixel);
  const round = (metres: number) => significant(Math.round(metres / grain) * grain, 12);
  return {
    metresPerPixel,
    toPixels: ([x, y]) => [
      left + (x - center[0]) / metresPerPixel,
      top - (y - center[1]) / metresPerPixel,
    ],
    toMetres: ([x, y]) => [
      round(center[0] + (x - left) * metresPerPixel),
      round(center[1] - (y - top) * metresPerPixel),
    ],
  };
}

function Readout({ picture: { layer, terrain, extent }, at }: { picture: Picture; at: Vec2 }) {
  const height = sampleAt(terrain, extent, at);
  const show = (value: number | undefined, unit: string) =>
    Number.isNaN(value) ? 'no data' : formatNumber(value!, unit);
  return (
    height !== undefined && (
      <output className="pill readout" aria-label="Under the cursor" aria-live="off">
        <span className="quiet">
          {formatNumber(at[0])}, {formatNumber(at[1])}
        </span>
        <b>{show(height, 'm')}</b>
        {layer.kind === 'values' && (
          <b className="accent">{show(sampleAt(layer.raster, extent, at), layer.unit)}</b>
        )}
      </output>
    )
  );
}

export function View2D() {
  const frame = useRef<HTMLDivElement>(null);
  const [size, setSize] = useState<Vec2>([1, 1]);
  const [view, setView] = useState(HOME);
  // In pixels: the ground under a pointer at rest changes with the world, the zoom and the layout.
  const [cursor, setCursor] = useState<Vec2>();
  const picture = usePreview((state) => state.picture);
  const contours = usePreferences((state) => state.contours);
  const { drawing, shape } = useWorkspace();
  const extent = picture?.extent ?? EMPTY_WORLD;
  const map = useMemo(() => project(extent, size, view), [extent, size, view]);
  useLayoutEffect(() => {
    const element = frame.current!;
    const measure = () => setSize([element.clientWidth, element.clientHeight]);
    const observer = new ResizeObserver(measure);
    // The observer's first report can come after the first click.
    measure();
    observer.observe(element);
    return () => observer.disconnect();
  }, []);

  const addPoint = (pixels: Vec2) => {
    if (shape) {
      startShape(shape, map.toMetres(pixels));
    } else if (drawing) {
      useWorkspace.setState({ drawing: appendPoint(map.toMetres(pixels)) });
    }
  };
  const onPointerDown = (event: PointerEvent) => {
    const pixels = pointIn(event.currentTarget, event);
    if (shape) {
      const stretch = startShape(shape, map.toMetres(pixels));
      return drag(event, ([dx, dy]) => stretch(map.toMetres([pixels[0] + dx, pixels[1] + dy])));
    }
    drag(
      event,
      ([dx, dy]) => setView({ ...view, pan: [view.pan[0] + dx, view.pan[1] + dy] }),
      (moved) => !moved && addPoint(pixels),
    );
  };
  const onWheel = (event: WheelEvent) => {
    const fixed = pointIn(event.currentTarget, event).map(
      (pixels, axis) => pixels - size[axis] / 2,
    );
    setView(({ zoom: before, pan }) => {
      const zoom = clamp(before * 0.998 ** event.deltaY, 0.25, 64);
      return {
        zoom,
        pan: pan.map(
          (shift, axis) => fixed[axis] + ((shift - fixed[axis]) * zoom) / before,
        ) as Vec2,
      };
    });
  };
  const interval = picture && contourInterval(picture.terrain);
  return (
    <div className="view map" ref={frame}>
      {picture && <MapPicture picture={picture} map={map} size={size} contours={contours} />}
      <svg
        role="group"
        aria-label="Map"
        tabIndex={0}
        className={drawing || shape ? 'drawing' : ''}
        onPointerDown={onPointerDown}
        onWheel={onWheel}
        onKeyDown={(event) => event.key === 'Enter' && addPoint([size[0] / 2, size[1] / 2])}
        onPointerMove={(event) => setCursor(pointIn(event.currentTarget, event))}
        onPointerLeave={() => setCursor(undefined)}
      >
        <Handles map={map} pen={drawing ? cursor : undefined} />
      </svg>
      <Tools />
      <div className="overlay bottom">
        <ScaleBar metresPerPixel={map.metresPerPixel} />
        {shape ? (
          <p className="pill">
            <span className="quiet">Drag outwards from its centre</span>
          </p>
        ) : drawing ? (
          <button
            type="button"
            className="primary"
            onClick={() => useWorkspace.setState({ drawing: false })}
          >
            Finish drawing
          </button>
        ) : (
          picture && cursor && <Readout picture={picture} at={map.toMetres(cursor)} />
        )}
        <div className="pill end">
          <IconButton
            icon={Waves}
            label={interval ? `Contours every ${formatNumber(interval, 'm')}` : 'Contours'}
            pressed={contours}
            onClick={() => usePreferences.setState({ contours: !contours })}
          />
          <IconButton icon={Maximize} label="Fit the map" onClick={() => setView(HOME)} />
        </div>
      </div>
    </div>
  );
}
