/** What menus, buttons and shortcuts do to the selection. */
import type { Operator } from '../api/catalogue';
import { copyNodes, pasteNodes } from '../graph/clipboard';
import {
  addNode,
  deleteNodes,
  feed,
  insertOnWire,
  moveNode,
  rewire,
  supply,
  toggleBypass,
} from '../graph/edits';
import { arrange, clearOf, COLUMN, freePlace, storedPosition } from '../graph/layout';
import { downstream, mainOutput, wiresOf, type Link } from '../graph/links';
import { isHeightPort, linkedPort, typeTakenBy, type Describe } from '../graph/operators';
import { visibleSubgraphs } from '../graph/scopes';
import { own, type Body, type Graph, type Vec2 } from '../graph/types';
import { edit, useEditor } from './editor';
import type { Placement } from './workspace';

function placeFor(body: Body, { at, from, to }: Placement, describe: Describe): Vec2 {
  const beside = (name: string, columns: number): Vec2 => {
    const [x, y] = storedPosition(body.nodes![name])!;
    return [x + columns * COLUMN, y];
  };
  const wanted = from ? beside(from.node, 1) : to?.node ? beside(to.node, -1) : ([0, 0] as Vec2);
  return at ?? freePlace(body, wanted, describe);
}

/** Moves a node, and all that reads it, one column to the right. */
function makeRoomBefore(body: Body, name: string): void {
  for (const other of downstream(body, name)) {
    const [x, y] = storedPosition(body.nodes![other])!;
    moveNode(body, other, [x + COLUMN, y]);
  }
}

/** The first terrain becomes the "height" output, which then follows the end of its chain. */
function extendOutputs(body: Body, name: string, operator: Operator, from: Link | undefined): void {
  const main = mainOutput(body);
  const [port] = operator.ports;
  if (
    isHeightPort(operator, port) &&
    (!main || (main.node === from?.node && !from.port && !main.port))
  ) {
    const outputs = wiresOf(body).filter((wire) => wire.to.node === undefined);
    rewire(
      body,
      outputs.find((wire) => wire.from.node === main?.node && !wire.from.port)?.to ?? {
        key: 'height',
      },
      { node: name },
    );
  } else if (port.type === 'colors' && main && !own(body.outputs, 'color')) {
    rewire(body, { key: 'color' }, { node: name });
  }
}

export function placeOperator(
  operator: Operator,
  placement: Placement,
  settings: object = {},
  gesture?: string,
): void {
  const { from, to } = placement;
  edit((body, describe) => {
    if (from && to?.node) {
      makeRoomBefore(body, to.node);
    }
    const name = addNode(
      body,
      { op: operator.name, ...settings },
      placeFor(body, placement, describe),
    );
    if (from && to) {
      insertOnWire(body, name, to, describe);
    } else if (to) {
      supply(body, name, to, typeTakenBy(body, to, describe) ?? 'field', describe);
    } else {
      const fed = from && linkedPort(body, from, describe) && feed(body, from, name, describe);
      extendOutputs(body, name, operator, fed ? from : undefined);
    }
    return [name];
  }, gesture);
}

export function deleteSelection(): void {
  edit((body, describe) => deleteNodes(body, useEditor.getState().selection, describe));
}

export function bypassSelection(): void {
  edit((body, describe) =>
    useEditor.getState().selection.forEach((name) => toggleBypass(body, name, describe)),
  );
}

export function arrangeNodes(): void {
  edit((body, describe) => arrange(body, describe).forEach((at, name) => moveNode(body, name, at)));
}

export function copySelection(): Graph {
  const { levels, body, selection } = useEditor.getState();
  return copyNodes(visibleSubgraphs(levels), body, selection);
}

export function paste(copied: Graph): void {
  const visible = visibleSubgraphs(useEditor.getState().levels);
  const lacking = Object.entries(copied.subgraphs ?? {}).filter(([op]) => !own(visible, op));
  const copy = { ...copied, subgraphs: Object.fromEntries(lacking) };
  edit((body, describe, graph) => {
    const positions = clearOf(body, copy, describe);
    return pasteNodes(graph, body, copy, positions);
  });
}

export function newSeed(): number {
  return crypto.getRandomValues(new Uint32Array(1))[0] % 1_000_000;
}

export function reseed(): void {
  edit((_body, _describe, graph) => (graph.seed = newSeed()));
}
