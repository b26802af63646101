/** How the page is arranged. None of it belongs to the graph. */
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { Operator } from '../api/catalogue';
import type { Link } from '../graph/links';
import type { Reader, Vec2 } from '../graph/types';

/** Where a node from the palette goes. With both `from` and `to` it goes on their wire. */
export interface Placement {
  at?: Vec2;
  from?: Link;
  to?: Reader;
}

interface Workspace {
  dialog?: 'export' | 'shortcuts';
  palette?: Placement;
  showText: boolean;
  /** Whether a click on the map adds a point to the selected node. */
  drawing: boolean;
  /** What the next drag on the map draws. */
  shape?: Operator;
  notice?: { text: string; failed: boolean };
}

export const useWorkspace = create<Workspace>(() => ({ showText: false, drawing: false }));

export function notify(text: string, failed = false): void {
  useWorkspace.setState({ notice: { text, failed } });
}

export type ViewMode = '3d' | '2d' | 'both';

export const usePreferences = create(
  persist(
    () => ({
      mode: '3d' as ViewMode,
      /** The percentage of the height that the views take. */
      split: 57,
      /** Samples along the longer side of the finest preview. */
      detail: 1024,
      sunBearing: 245,
      sunHeight: 30,
      exaggeration: 1,
      natural: true,
      water: true,
      contours: true,
    }),
    { name: 'terrain.preferences' },
  ),
);

/** Makes the map visible, for drawing on. */
export function showMap(): void {
  usePreferences.setState(({ mode }) => ({ mode: mode === '3d' ? 'both' : mode }));
}
