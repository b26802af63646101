import {
  ReactFlow,
  SelectionMode,
  useReactFlow,
  type Connection,
  type Edge,
  type FinalConnectionState,
  type OnEdgesChange,
  type OnNodesChange,
} from '@xyflow/react';
import { useEffect, useMemo, useRef, useState, type KeyboardEvent, type MouseEvent } from 'react';
import { clamp } from '../controls/numbers';
import { openSubgraph } from '../files/transfer';
import { canConnect, feed, insertOnWire, moveNode, rewire } from '../graph/edits';
import { NODE_WIDTH, nodeHeight } from '../graph/layout';
import { upstream, wiresOf } from '../graph/links';
import type { Vec2 } from '../graph/types';
import { edit, select, useEditor } from '../state/editor';
import { useWorkspace } from '../state/workspace';
import { linkFrom, toCards, toEdges, type Card } from './flow';
import { NodeCard } from './NodeCard';

const NODE_TYPES = { card: NodeCard };
const FAR_ZOOM = 0.6;
const MARGIN = 20;
const TOOLS_HEIGHT = 46;
export const FIT = { maxZoom: 1, padding: { x: '30px', top: '46px', bottom: '10px' } } as const;

function endsOf({ source, sourceHandle, target, targetHandle }: Connection | Edge) {
  const { body, describe } = useEditor.getState();
  return {
    from: linkFrom(body, source, sourceHandle, describe),
    to: { node: target, key: targetHandle! },
  };
}

function isValid(connection: Connection | Edge): boolean {
  const { body, describe } = useEditor.getState();
  const { from, to } = endsOf(connection);
  return canConnect(body, from, to, describe);
}

function connect(connection: Connection): void {
  const { from, to } = endsOf(connection);
  edit((body) => rewire(body, to, from), 'wire');
}

function disconnect(edges: Edge[]): void {
  edit((body) => edges.forEach((edge) => rewire(body, endsOf(edge).to, undefined)), 'wire');
}

function clientPoint(event: globalThis.MouseEvent | TouchEvent) {
  const { clientX: x, clientY: y } = 'changedTouches' in event ? event.changedTouches[0] : event;
  return { x, y };
}

/** The wire that passes under a card which has no wires of its own. */
function wireUnder(card: Card, edges: Edge[]): Edge | undefined {
  const isWired = wiresOf(useEditor.getState().body).some(
    ({ from, to }) => to.node && [from.node, to.node].includes(card.id),
  );
  const box = document
    .querySelector(`.react-flow__node[data-id="${CSS.escape(card.id)}"]`)
    ?.getBoundingClientRect();
  for (let y = box?.top ?? 0; box && !isWired && y < box.bottom; y += 12) {
    const hits = [0.5, 0.25, 0.75].flatMap((share) =>
      document.elementsFromPoint(box.left + box.width * share, y),
    );
    const id = hits.map((hit) => hit.closest<SVGElement>('.react-flow__edge')).find(Boolean)
      ?.dataset.id;
    if (id) {
      return edges.find((edge) => edge.id === id);
    }
  }
}

/** React Flow's copy of the open body, which also holds measurements and drags in progress. */
function useElements() {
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

/** Pans just far enough to show a newly added node. */
function useRevealAdded(frame: React.RefObject<HTMLElement | null>): void {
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
            void flow.setViewport({ ...view, x: view.x + dx, y: view.y + dy }, { duration: 200 });
          }
        }
      }),
    [flow, frame],
  );
}

export function Canvas() {
  const flow = useReactFlow();
  const frame = useRef<HTMLDivElement>(null);
  const rewiring = useRef(false);
  const { cards, edges, onNodesChange, onEdgesChange } = useElements();
  const [fitsAtFirst] = useState(cards.length > 0);
  useRevealAdded(frame);

  const toFlow = (point: { x: number; y: number }, shift = 0): Vec2 => {
    const { x, y } = flow.screenToFlowPosition(point);
    return [x - shift, y - 40];
  };
  const addHere = (event: MouseEvent | globalThis.MouseEvent) => {
    event.preventDefault();
    useWorkspace.setState({
      palette: { at: toFlow({ x: event.clientX, y: event.clientY }, NODE_WIDTH / 2) },
    });
  };
  /** A wire dropped on a card takes its best input; on empty space it offers what fits. */
  const dropWire = (
    event: globalThis.MouseEvent | TouchEvent,
    { toHandle, fromHandle }: FinalConnectionState,
  ) => {
    if (toHandle || !fromHandle || rewiring.current) {
      return;
    }
    const { body, describe } = useEditor.getState();
    const point = clientPoint(event);
    const card = document
      .elementFromPoint(point.x, point.y)
      ?.closest<HTMLElement>('.react-flow__node')?.dataset.id;
    if (fromHandle.type === 'target') {
      const to = { node: fromHandle.nodeId, key: fromHandle.id! };
      if (card === undefined) {
        useWorkspace.setState({ palette: { at: toFlow(point, NODE_WIDTH), to } });
      } else if (canConnect(body, { node: card }, to, describe)) {
        edit((draft) => rewire(draft, to, { node: card }));
      }
      return;
    }
    const from = linkFrom(body, fromHandle.nodeId, fromHandle.id, describe);
    if (card === undefined) {
      useWorkspace.setState({ palette: { at: toFlow(point), from } });
    } else if (!upstream(body, [from.node]).has(card)) {
      edit((draft) => feed(draft, from, card, describe));
    }
  };
  const dropCard = (_event: unknown, card: Card) => {
    const edge = wireUnder(card, edges);
    if (edge) {
      edit((body, describe) => insertOnWire(body, card.id, endsOf(edge).to, describe), 'move');
    }
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const selected = edges.filter((edge) => edge.selected);
    if (selected.length > 0 && useEditor.getState().selection.length === 0) {
      if (event.key === 'Delete' || event.key === 'Backspace') {
        disconnect(selected);
      } else if (event.key === 'a' && !event.ctrlKey && !event.metaKey) {
        event.preventDefault();
        useWorkspace.setState({ palette: endsOf(selected[0]) });
      }
    }
  };

  return (
    <div
      className="flow"
      ref={frame}
      onKeyDown={onKeyDown}
      onDoubleClick={(event) =>
        (event.target as Element).matches('.react-flow__pane') && addHere(event)
      }
    >
      <ReactFlow<Card>
        nodes={cards}
        edges={edges}
        nodeTypes={NODE_TYPES}
        onNodesChange={onNodesChange}
        onEdgesChange={onEdgesChange}
        isValidConnection={isValid}
        onConnect={connect}
        onConnectEnd={dropWire}
        onReconnectStart={() => (rewiring.current = true)}
        onReconnect={(old, connection) => {
          disconnect([old]);
          connect(connection);
        }}
        onReconnectEnd={(_event, edge, _type, { toHandle }) => {
          rewiring.current = false;
          if (!toHandle) {
            disconnect([edge]);
          }
        }}
        onNodeDragStop={dropCard}
        onNodeDoubleClick={(_event, card) => openSubgraph(card.id)}
        onEdgeDoubleClick={(_event, edge) => useWorkspace.setState({ palette: endsOf(edge) })}
        onPaneContextMenu={addHere}
        onMove={() => frame.current?.toggleAttribute('data-moving', true)}
        onMoveEnd={(_event, { zoom }) => {
          frame.current?.toggleAttribute('data-moving', false);
          frame.current?.toggleAttribute('data-far', zoom < FAR_ZOOM);
        }}
        fitView={fitsAtFirst}
        fitViewOptions={FIT}
        defaultViewport={{ x: 80, y: 90, zoom: 1 }}
        minZoom={0.15}
        maxZoom={1.75}
        deleteKeyCode={null}
        zoomOnDoubleClick={false}
        selectionMode={SelectionMode.Partial}
        connectionRadius={12}
        elevateNodesOnSelect={false}
        forceColorMode="dark"
      />
    </div>
  );
}
