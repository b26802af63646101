/** Moving the canvas for the user. */
import { useReactFlow } from '@xyflow/react';
import { useEffect, type RefObject } from 'react';
import { clamp } from '../controls/numbers';
import { NODE_WIDTH, nodeHeight } from '../graph/layout';
import { useEditor } from '../state/editor';

const MARGIN = 20;
const TOOLS_HEIGHT = 46;

export const FIT = {
  maxZoom: 1,
  padding: { x: '30px', top: `${TOOLS_HEIGHT}px`, bottom: '10px' },
} as const;

export function glide(): { duration: number } {
  return { duration: matchMedia('(prefers-reduced-motion)').matches ? 0 : 200 };
}

/** Pans just far enough to show a newly added node. */
export function useRevealAdded(frame: RefObject<HTMLElement | null>): void {
  const flow = useReactFlow();
  useEffect(
    () =>
      useEditor.subscribe(({ body, selection, describe }, before) => {
        const name = selection.find((name) => !Object.hasOwn(before.body.nodes ?? {}, name));
        const position = name && body.nodes![name].ui?.position;
        if (position && frame.current) {
          const box = frame.current.getBoundingClientRect();
          const { x, y } = flow.flowToScreenPosition({ x: position[0], y: position[1] });
          const view = flow.getViewport();
          const width = NODE_WIDTH * view.zoom;
          const height = nodeHeight(describe(body.nodes![name])) * view.zoom;
          const dx = clamp(x, box.left + MARGIN, box.right - MARGIN - width) - x;
          const dy = clamp(y, box.top + TOOLS_HEIGHT, box.bottom - MARGIN - height) - y;
          if (dx || dy) {
            void flow.setViewport({ ...view, x: view.x + dx, y: view.y + dy }, glide());
          }
        }
      }),
    [flow, frame],
  );
}
