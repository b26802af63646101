/** The daemon's verdict on the whole graph, sorted by the place that it concerns. */
import { create } from 'zustand';
import { Refusal, type Problem } from '../api/client';
import { checkGraph } from '../api/routes';
import { sendable, useEditor } from '../state/editor';
import { useSettled } from './settled';

export const useProblems = create<{ problems: Problem[]; warnings: string[] }>(() => ({
  problems: [],
  warnings: [],
}));

/** The keys that lead to a problem within the open body; undefined if it lies elsewhere. */
export function placeOfProblem({ pointer = '' }: Problem): string[] | undefined {
  const keys = pointer
    .split('/')
    .slice(1)
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
  const prefix = useEditor
    .getState()
    .levels.at(-1)!
    .home.flatMap((name) => ['subgraphs', name]);
  return prefix.every((key, index) => keys[index] === key) ? keys.slice(prefix.length) : undefined;
}

/** The messages at or under a place, such as ("nodes", "hills", "gain"), one a line. */
export function useProblemAt(...keys: string[]): string {
  return useProblems(({ problems }) =>
    problems
      .filter((problem) => {
        const place = placeOfProblem(problem);
        return keys.every((key, index) => place?.[index] === key);
      })
      .map(({ message }) => message)
      .join('\n'),
  );
}

export function startChecking(): void {
  let controller = new AbortController();
  const check = async () => {
    controller.abort();
    const { signal } = (controller = new AbortController());
    const { graph } = useEditor.getState();
    try {
      const isBlank = Object.keys({ ...graph.nodes, ...graph.outputs }).length === 0;
      const warnings = isBlank ? [] : (await checkGraph(sendable(), signal)).warnings;
      useProblems.setState({ problems: [], warnings });
    } catch (error) {
      if (error instanceof Refusal && !signal.aborted) {
        useProblems.setState({ problems: error.problems, warnings: [] });
      }
    }
  };
  useSettled.subscribe(() => void check());
  void check();
}
