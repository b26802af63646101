import type { OnEdgesChange, OnNodesChange } from '@xyflow/react';
import { useEffect, useMemo, useState } from 'react';
import { moveNode } from '../graph/edits';
import type { Vec2 } from '../graph/types';
import { edit, select, useEditor } from '../state/editor';
import { toCards, toEdges, type Card } from './flow';

/** React Flow's copy of the open body, which also holds measurements and drags in progress. */
export function useElements() {
  const { body, describe, selection } = useEditor.getState();
  const [cards, setCards] = useState(() => toCards(body, describe, selection, []));
  const [edges, setEdges] = useState(() => toEdges(body, describe));
  useEffect(
    () =>
      useEditor.subscribe((state, before) => {
        if (state.levels !== before.levels || state.selection !== before.selection) {
          setCards((old) => toCards(state.body, state.describe, state.selection, old));
        }
        if (state.levels !== before.levels) {
          const next = toEdges(state.body, state.describe);
          setEdges((old) => (JSON.stringify(old) === JSON.stringify(next) ? old : next));
        }
      }),
    [],
  );

  const onNodesChange: OnNodesChange<Card> = (changes) => {
    setCards((old) => changes.applyTo(old));
    const selected = new Set(useEditor.getState().selection);
    const moves = new Map<string, Vec2>();
    for (const change of changes) {
      if (change.type === 'select') {
        selected[change.selected ? 'add' : 'delete'](change.id);
      } else if (change.type === 'position' && change.position && !change.dragging) {
        moves.set(change.id, [change.position.x, change.position.y]);
      }
    }
    if (moves.size > 0) {
      edit((draft) => moves.forEach((at, name) => moveNode(draft, name, at)), 'move');
    }
    if ([...selected].join() !== useEditor.getState().selection.join()) {
      select([...selected]);
    }
  };
  const onEdgesChange: OnEdgesChange = (changes) => setEdges((old) => changes.applyTo(old));
  // Wires pass behind other cards, so those of the selection stand out.
  const marked = useMemo(() => {
    const selected = new Set(cards.filter((card) => card.selected).map(({ id }) => id));
    return edges.map((edge) =>
      selected.has(edge.source) || selected.has(edge.target)
        ? { ...edge, className: `${edge.className} near` }
        : edge,
    );
  }, [cards, edges]);
  return { cards, edges: marked, onNodesChange, onEdgesChange };
}
