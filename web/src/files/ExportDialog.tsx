import { Copy, Download } from 'lucide-react';
import { useState, type FormEvent } from 'react';
import { token } from '../api/client';
import { isRunning, jobPath, type Job } from '../api/jobs';
import { Dialog } from '../controls/Dialog';
import { IconButton } from '../controls/IconButton';
import { formatNumber } from '../controls/numbers';
import { filesOf } from '../graph/attachments';
import { useEditor } from '../state/editor';
import { notify } from '../state/workspace';
import {
  curlCommand,
  exportName,
  exportQuery,
  terraincCommand,
  type ExportChoice,
} from './commands';
import { choiceOf, Fields, initialForm, Presets } from './ExportFields';
import { useExport } from './useExport';

function Command({ label, text }: { label: string; text: string }) {
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text);
      notify(`Copied the ${label} command.`);
    } catch {
      notify('The browser refused to copy. Select the command and copy it.', true);
    }
  };
  return (
    <div className="command">
      <code aria-label={`${label} command`}>{text}</code>
      <IconButton icon={Copy} label={`Copy as ${label}`} onClick={copy} />
    </div>
  );
}

function Commands({ choice }: { choice: ExportChoice }) {
  const { graph, name, attachments } = useEditor();
  const files = filesOf(graph, attachments);
  return (
    <>
      <h3>The same from a terminal, once the graph is saved</h3>
      <Command label="terrainc" text={terraincCommand(name, choice)} />
      <Command label="curl" text={curlCommand(name, choice, location.href, token() !== null)} />
      {files.length > 0 && (
        <p className="warning">
          These commands also read {files.join(', ')}: terrainc beside the saved graph, and terraind
          under its --files.
        </p>
      )}
    </>
  );
}

function Progress({ job, file }: { job: Job; file: string }) {
  const { result } = job;
  return (
    <div className="job" role="status">
      {isRunning(job) && (
        <>
          <progress aria-label="Export progress" value={job.progress} />
          <span className="quiet">{job.activity || 'Waiting to start'}</span>
        </>
      )}
      {job.state === 'cancelled' && <span className="quiet">Cancelled.</span>}
      {result && (
        <p>
          <a href={jobPath(job, 'result')} download={file}>
            {file}
          </a>
          , {formatNumber(result.size / 1e6, 'MB')}
          {result.range &&
            `. Its codes span ${formatNumber(result.range[0])} to ${formatNumber(result.range[1])}.`}
        </p>
      )}
      {job.warnings.map((warning) => (
        <p key={warning} className="warning">
          {warning}
        </p>
      ))}
    </div>
  );
}

export function ExportDialog({ onClose }: { onClose: () => void }) {
  const name = useEditor((state) => state.name);
  const hasOutputs = useEditor(({ graph }) => Object.keys(graph.outputs ?? {}).length > 0);
  const [form, setForm] = useState(initialForm);
  const { job, file, error, busy, start, cancel } = useExport();
  const choice = choiceOf(form);
  const submit = (event: FormEvent) => {
    event.preventDefault();
    start(exportQuery(choice), exportName(name, choice));
  };
  return (
    <Dialog title="Export" className="export" onClose={onClose}>
      <form onSubmit={submit}>
        <Presets form={form} onChange={setForm} />
        <Fields form={form} onChange={setForm} />
        <Commands choice={choice} />
        {!hasOutputs && (
          <p className="problem">The graph has no outputs. Flag a node's port in the inspector.</p>
        )}
        {error && (
          <p className="problem" role="alert">
            {error}
          </p>
        )}
        {job && <Progress job={job} file={file} />}
        <footer>
          {busy && (
            <button type="button" onClick={cancel}>
              Cancel
            </button>
          )}
          <IconButton
            icon={Download}
            label="Build and download"
            showLabel
            type="submit"
            className="primary"
            disabled={busy || !hasOutputs}
          />
        </footer>
      </form>
    </Dialog>
  );
}
