/** What dragging wires and cards does to the graph. */
import type { Connection, Edge, FinalConnectionState, XYPosition } from '@xyflow/react';
import { acceptedBy, feed, insertOnWire, rewire } from '../graph/edits';
import { NODE_WIDTH } from '../graph/layout';
import { upstream, wiresOf, type Link } from '../graph/links';
import { linkTo } from '../graph/operators';
import { edit, useEditor } from '../state/editor';
import { useWorkspace, type Placement } from '../state/workspace';
import type { Card } from './flow';

// Less than the width of a wire's hit area.
const PROBE_PIXELS = 12;
// From a card's top to its first port.
const PORT_DROP = 40;

function linkFrom(node: string, handle?: string | null): Link {
  const { body, describe } = useEditor.getState();
  return linkTo(node, describe(body.nodes![node]), handle);
}

export function endsOf({ source, sourceHandle, target, targetHandle }: Connection | Edge) {
  return { from: linkFrom(source, sourceHandle), to: { node: target, key: targetHandle! } };
}

export function isValid(connection: Connection | Edge): boolean {
  const { body, describe } = useEditor.getState();
  const { from, to } = endsOf(connection);
  return acceptedBy(body, to, describe)(from);
}

export function connect(connection: Connection): void {
  const { from, to } = endsOf(connection);
  edit((body) => rewire(body, to, from), 'wire');
}

export function disconnect(edges: Edge[]): void {
  edit((body) => edges.forEach((edge) => rewire(body, endsOf(edge).to, undefined)), 'wire');
}

/** The wire that passes under a card which has no wires of its own. */
function wireUnder(card: Card, edges: Edge[]): Edge | undefined {
  const isWired = wiresOf(useEditor.getState().body).some(
    ({ from, to }) => to.node && [from.node, to.node].includes(card.id),
  );
  const box = document
    .querySelector(`.react-flow__node[data-id="${CSS.escape(card.id)}"]`)
    ?.getBoundingClientRect();
  for (let y = box?.top ?? 0; box && !isWired && y < box.bottom; y += PROBE_PIXELS) {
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

export function dropCard(card: Card, edges: Edge[]): void {
  const edge = wireUnder(card, edges);
  if (edge) {
    edit((body, describe) => insertOnWire(body, card.id, endsOf(edge).to, describe), 'move');
  }
}

/** Opens the palette for a card that will have `place` on its input side, its output side, or between. */
export function offerNodes(place: XYPosition, { from, to }: Placement = {}): void {
  const left = from ? 0 : to ? NODE_WIDTH : NODE_WIDTH / 2;
  useWorkspace.setState({ palette: { at: [place.x - left, place.y - PORT_DROP], from, to } });
}

/** A wire dropped on a card takes its best input; on empty space it offers what fits. */
export function dropWire(
  start: NonNullable<FinalConnectionState['fromHandle']>,
  card: string | undefined,
  place: XYPosition,
): void {
  const { body, describe } = useEditor.getState();
  if (start.type === 'target') {
    const to = { node: start.nodeId, key: start.id! };
    if (card === undefined) {
      offerNodes(place, { to });
    } else if (acceptedBy(body, to, describe)({ node: card })) {
      edit((draft) => rewire(draft, to, { node: card }));
    }
    return;
  }
  const from = linkFrom(start.nodeId, start.id);
  if (card === undefined) {
    offerNodes(place, { from });
  } else if (!upstream(body, [from.node]).has(card)) {
    edit((draft) => feed(draft, from, card, describe));
  }
}
