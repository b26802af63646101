import { useState, type FormEvent } from 'react';
import { offerToken, useConnection } from './api/client';
import { Dialog } from './controls/Dialog';

function TokenDialog() {
  const [text, setText] = useState('');
  const [refused, setRefused] = useState(false);
  const submit = async (event: FormEvent) => {
    event.preventDefault();
    setRefused(!(await offerToken(text.trim()).catch(() => false)));
  };
  return (
    <Dialog title="This daemon needs its token">
      <form onSubmit={submit}>
        <p className="quiet">
          It is in the file that terraind was given as --token-file. It is kept until this tab
          closes.
        </p>
        <input
          type="password"
          aria-label="Token"
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
        {refused && (
          <p className="problem" role="alert">
            The daemon did not accept that token.
          </p>
        )}
        <footer>
          <button className="primary">Connect</button>
        </footer>
      </form>
    </Dialog>
  );
}

/** Says what stands between the page and the daemon, if anything does. */
export function Connection() {
  const state = useConnection((connection) => connection.state);
  if (state === 'locked') {
    return <TokenDialog />;
  }
  return (
    state === 'offline' && (
      <p className="banner" role="alert">
        terraind is not answering. You can still edit and save; pictures resume when it is back.
      </p>
    )
  );
}
