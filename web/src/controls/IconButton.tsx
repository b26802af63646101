import type { LucideIcon } from 'lucide-react';
import type { ComponentProps } from 'react';

interface Props extends ComponentProps<'button'> {
  icon: LucideIcon;
  label: string;
  shortcut?: string;
  pressed?: boolean;
  showLabel?: boolean;
}

export function IconButton({
  icon: Icon,
  label,
  shortcut,
  pressed,
  showLabel,
  className = '',
  ...rest
}: Props) {
  return (
    <button
      type="button"
      className={`${showLabel ? '' : 'icon'} ${className}`}
      aria-label={label}
      aria-pressed={pressed}
      title={shortcut ? `${label} (${shortcut})` : label}
      {...rest}
    >
      <Icon size={15} aria-hidden />
      {showLabel && label}
    </button>
  );
}
