/** The open body as React Flow's nodes and edges. */
import type { Edge, Node } from '@xyflow/react';
import type { Operator } from '../api/catalogue';
import { NODE_WIDTH, nodeHeight, positionsOf } from '../graph/layout';
import { wiresOf } from '../graph/links';
import { inputsOf, portOf, type Describe } from '../graph/operators';
import { own, type Body, type GraphNode } from '../graph/types';

export type Card = Node<{ node: GraphNode; operator: Operator; outputs: string }, 'card'>;

/** Cards that did not change keep their identity, so that they are not drawn again. */
export function toCards(
  body: Body,
  describe: Describe,
  selection: string[],
  before: Card[],
): Card[] {
  const known = new Map(before.map((card) => [card.id, card]));
  const selected = new Set(selection);
  const outputWires = wiresOf({ outputs: body.outputs });
  const positions = cachedPositions(body, describe);
  return Object.entries(body.nodes ?? {}).map(([id, node]) => {
    const old = known.get(id);
    const operator = describe(node);
    const outputs = outputWires
      .filter(({ from }) => from.node === id)
      .map(({ to }) => to.key)
      .join(', ');
    const [x, y] = positions.get(id)!;
    const same =
      old?.data.node === node && old.data.operator === operator && old.data.outputs === outputs;
    if (same && old.selected === selected.has(id) && old.position.x === x && old.position.y === y) {
      return old;
    }
    return {
      ...old,
      id,
      type: 'card',
      position: { x, y },
      selected: selected.has(id),
      ariaLabel: `Node ${id}`,
      width: NODE_WIDTH,
      height: nodeHeight(operator),
      data: same ? old.data : { node, operator, outputs },
    };
  });
}

const layouts = new WeakMap<Body, ReturnType<typeof positionsOf>>();

function cachedPositions(body: Body, describe: Describe) {
  if (!layouts.has(body)) {
    layouts.set(body, positionsOf(body, describe));
  }
  return layouts.get(body)!;
}

export function toEdges(body: Body, describe: Describe): Edge[] {
  return wiresOf(body).flatMap(({ from, to }) => {
    const source = own(body.nodes, from.node);
    if (
      !source ||
      to.node === undefined ||
      !inputsOf(describe(body.nodes![to.node])).some(({ name }) => name === to.key)
    ) {
      return [];
    }
    const port = portOf(describe(source), from.port);
    return {
      id: `${to.node}.${to.key}`,
      source: from.node,
      sourceHandle: port.name,
      target: to.node,
      targetHandle: to.key,
      className: port.type,
      ariaLabel: `Wire from ${from.node} to ${to.key} of ${to.node}`,
    };
  });
}
