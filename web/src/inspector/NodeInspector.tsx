import { CircleSlash, Flag, FolderOpen, Link2, Pin, Trash2, Variable } from 'lucide-react';
import type { Operator, Setting } from '../api/catalogue';
import { IconButton } from '../controls/IconButton';
import { TextField } from '../controls/TextField';
import { openSubgraph } from '../files/transfer';
import { bypassedReaders, passThrough, renameNode, rewire } from '../graph/edits';
import { hasSigil, isReference, outputLink, parseLink, settingsOf } from '../graph/links';
import { freeName, nameProblem, title } from '../graph/names';
import { isHeightPort, isLinkType, linkTo, portOf } from '../graph/operators';
import { exposeSetting, paramDetails, setParam } from '../graph/params';
import { own, type GraphNode } from '../graph/types';
import { bypassSelection, deleteSelection } from '../state/actions';
import { edit, select, togglePin, useEditor } from '../state/editor';
import { useWorkspace } from '../state/workspace';
import { assign, NoteField, SettingRow } from './SettingRow';
import { ValueEditor } from './ValueEditor';

interface NodeProps {
  name: string;
  node: GraphNode;
}

function NodeSetting({ name, node, setting }: NodeProps & { setting: Setting }) {
  const value = node[setting.name];
  const paramName = hasSigil(value, '$') ? value.slice(1) : '';
  const param = useEditor(({ body }) => own(body.params, paramName));
  const label = title(setting.name);
  const change = (next: unknown) =>
    edit((body) => assign(body.nodes![name], setting.name, next), `${name}/${setting.name}`);
  const actions = (
    <>
      {param !== undefined && (
        <span className="chip" title="This setting reads a parameter">
          {String(value)}
        </span>
      )}
      {isLinkType(setting.type) && !parseLink(value) && (
        <IconButton
          icon={Link2}
          label={`Wire a node into ${label}`}
          onClick={() =>
            useWorkspace.setState({ palette: { to: { node: name, key: setting.name } } })
          }
        />
      )}
      {!isReference(value) &&
        setting.type !== 'shapes' &&
        (value ?? setting.default) !== undefined && (
          <IconButton
            icon={Variable}
            label={`Expose ${label} as a parameter`}
            onClick={() => edit((body) => exposeSetting(body, name, setting))}
          />
        )}
    </>
  );
  const changeParam = (next: unknown) =>
    next !== undefined && edit((body) => setParam(body, paramName, next), `$${paramName}`);
  return (
    <SettingRow
      setting={setting}
      value={value}
      place={['nodes', name, setting.name]}
      onChange={change}
      actions={actions}
    >
      {param === undefined ? undefined : (
        <ValueEditor
          label={label}
          setting={setting}
          value={paramDetails(param).default}
          onChange={changeParam}
        />
      )}
    </SettingRow>
  );
}

function Ports({ name, operator }: { name: string; operator: Operator }) {
  const viewed = portOf(
    operator,
    useEditor((state) => state.port),
  );
  const outputs = useEditor(({ body }) => body.outputs);
  return operator.ports.map((port) => {
    const link = linkTo(name, operator, port.name);
    const output = Object.keys(outputs ?? {}).find((key) => {
      const from = outputLink(outputs![key]);
      return from?.node === name && portOf(operator, from.port) === port;
    });
    const key = isHeightPort(operator, port) ? 'height' : freeName(outputs, link.port ?? name);
    const toggle = () =>
      edit((body) => rewire(body, { key: output ?? key }, output ? undefined : link));
    return (
      <div key={port.name} className="inline port-row">
        <button
          type="button"
          className={`grow link ${port.type}`}
          title={port.help}
          aria-label={`View ${port.name}`}
          aria-pressed={port === viewed}
          onClick={() => select([name], link.port)}
        >
          {title(port.name)}
          {output && <span className="chip">{output}</span>}
        </button>
        <IconButton
          icon={Flag}
          label={`Export ${port.name} as "${output ?? key}"`}
          pressed={Boolean(output)}
          onClick={toggle}
        />
      </div>
    );
  });
}

function rename(from: string, to: string): string | undefined {
  const { body, pinned } = useEditor.getState();
  const problem = nameProblem(body.nodes, to);
  if (!problem) {
    edit((draft) => {
      renameNode(draft, from, to);
      return [to];
    });
    useEditor.setState({ pinned: pinned?.node === from ? { ...pinned, node: to } : pinned });
  }
  return problem;
}

export function NodeInspector({ name, node }: NodeProps) {
  const describe = useEditor((state) => state.describe);
  const pinned = useEditor((state) => state.pinned?.node === name);
  const operator = describe(node);
  const file = operator.definition?.file;
  const bypassed = Boolean(bypassedReaders(node));
  const strays = settingsOf(node)
    .filter(([key]) => !operator.settings.some((setting) => setting.name === key))
    .map(([key]): Setting => ({ name: key, type: 'any' }));
  return (
    <>
      <section>
        <div className="inline">
          <TextField
            label="Node name"
            className="title grow"
            value={name}
            onCommit={(text) => rename(name, text)}
          />
          {operator.definition && (
            <IconButton
              icon={FolderOpen}
              label="Open subgraph"
              shortcut="O"
              onClick={() => openSubgraph(name)}
            />
          )}
          <IconButton
            icon={Pin}
            label="Pin the view"
            shortcut="P"
            pressed={pinned}
            onClick={togglePin}
          />
          <IconButton
            icon={CircleSlash}
            label="Bypass"
            shortcut="B"
            pressed={bypassed}
            disabled={!bypassed && !passThrough(node, describe)}
            onClick={bypassSelection}
          />
          <IconButton
            icon={Trash2}
            label="Delete node"
            shortcut="Delete"
            onClick={deleteSelection}
          />
        </div>
        <p className="summary">
          <b>{title(operator.name)}.</b>{' '}
          {operator.summary ||
            (file
              ? `Open it to hand over ${file} and see all its settings.`
              : 'The daemon does not list this operator.')}
        </p>
      </section>
      <section aria-label="Settings">
        {[...operator.settings, ...strays].map((setting) => (
          <NodeSetting key={setting.name} name={name} node={node} setting={setting} />
        ))}
      </section>
      <section>
        <h3>Ports</h3>
        <Ports name={name} operator={operator} />
      </section>
      <section>
        <NoteField
          note={node.note}
          onChange={(note) =>
            edit((body) => assign(body.nodes![name], 'note', note), `${name}/note`)
          }
        />
      </section>
    </>
  );
}
