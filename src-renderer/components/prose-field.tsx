import type { ReactNode } from 'react';
import { POSTMORTEM_FIELD_CHARS } from '#shared/limits.ts';
import { formatNumber } from '../format.ts';
import { TextAreaField } from './fields.tsx';

const FULL = `This field is full: it holds ${formatNumber(POSTMORTEM_FIELD_CHARS)} characters.`;

interface ProseFieldProps {
  label: string;
  placeholder: string;
  value: string;
  onChange(value: string): void;
  onFocus?(): void;
}

/** For what people write about an episode: notes, comments and the postmortem. */
export function ProseField({ label, onChange, ...rest }: ProseFieldProps): ReactNode {
  return (
    <TextAreaField
      label={label}
      help={rest.value.length >= POSTMORTEM_FIELD_CHARS ? FULL : undefined}
      {...rest}
      className="prose"
      maxLength={POSTMORTEM_FIELD_CHARS}
      onChange={(event) => onChange(event.target.value)}
    />
  );
}
