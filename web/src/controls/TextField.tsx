import { useState, type ComponentProps } from 'react';

interface Props extends Omit<ComponentProps<'input'>, 'value' | 'onChange'> {
  label: string;
  value: string;
  /** Takes the text on Enter or on leaving. Returns a reason, to refuse it. */
  onCommit: (text: string) => string | undefined | void;
}

export function TextField({ label, value, onCommit, onKeyDown, ...rest }: Props) {
  const [typed, setTyped] = useState<string>();
  const commit = (input: HTMLInputElement, leaving: boolean) => {
    const refusal = typed === undefined || typed === value ? undefined : onCommit(typed);
    input.setCustomValidity(refusal && !leaving ? refusal : '');
    if (input.reportValidity()) {
      setTyped(undefined);
    }
  };
  return (
    <input
      aria-label={label}
      value={typed ?? value}
      spellCheck={false}
      autoComplete="off"
      {...rest}
      onChange={({ target }) => {
        target.setCustomValidity('');
        setTyped(target.value);
      }}
      onBlur={(event) => commit(event.currentTarget, true)}
      onKeyDown={(event) => {
        if (event.key === 'Enter') {
          commit(event.currentTarget, false);
        } else if (event.key === 'Escape') {
          event.currentTarget.setCustomValidity('');
          setTyped(undefined);
        }
        onKeyDown?.(event);
      }}
    />
  );
}
