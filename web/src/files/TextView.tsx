import { useState } from 'react';
import { messageOf } from '../api/client';
import { formatGraph, parseGraph } from '../graph/text';
import type { Graph } from '../graph/types';
import { replaceGraph, useEditor } from '../state/editor';

/** The graph as JSON. Each edit that parses takes effect at once. */
export function TextView() {
  const graph = useEditor((state) => state.graph);
  // What was typed stays as typed, until the graph is changed from elsewhere.
  const [typed, setTyped] = useState<{ text: string; graph: Graph; error?: string }>();
  const current = typed?.graph === graph ? typed : undefined;
  const change = (text: string) => {
    try {
      const parsed = parseGraph(text);
      setTyped({ text, graph: parsed });
      replaceGraph(parsed, 'text');
    } catch (error) {
      setTyped({ text, graph, error: messageOf(error) });
    }
  };
  return (
    <div className="text-view">
      <textarea
        aria-label="Graph as JSON"
        className="code"
        wrap="off"
        spellCheck={false}
        value={current?.text ?? formatGraph(graph)}
        onChange={(event) => change(event.target.value)}
      />
      {current?.error && (
        <p className="problem" role="alert">
          Not applied. {current.error}
        </p>
      )}
    </div>
  );
}
