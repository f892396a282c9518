import { Search } from 'lucide-react';
import { type ComponentProps, type ReactNode, useId } from 'react';

interface Labelled {
  label: string;
  help?: string;
}

interface FieldProps extends Labelled {
  children(control: { id: string; 'aria-describedby'?: string }): ReactNode;
}

export function Field({ label, help, children }: FieldProps): ReactNode {
  const id = useId();
  const helpId = help && `${id}-help`;
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({ id, 'aria-describedby': helpId })}
      {help && <p id={helpId}>{help}</p>}
    </div>
  );
}

export function SelectField({ label, help, ...select }: Labelled & ComponentProps<'select'>): ReactNode {
  return <Field {...{ label, help }}>{(control) => <select {...control} {...select} />}</Field>;
}

export function InputField({ label, help, ...input }: Labelled & ComponentProps<'input'>): ReactNode {
  return <Field {...{ label, help }}>{(control) => <input {...control} {...input} />}</Field>;
}

export function TextAreaField({ label, help, ...area }: Labelled & ComponentProps<'textarea'>): ReactNode {
  return <Field {...{ label, help }}>{(control) => <textarea {...control} {...area} />}</Field>;
}

interface ValueProps {
  label: string;
  value: string;
  onChange(value: string): void;
}

const LONGEST_SEARCH = 200;

export function SearchBox({ label, value, onChange }: ValueProps): ReactNode {
  return (
    <div className="search-box">
      <Search />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        maxLength={LONGEST_SEARCH}
        value={value}
        onChange={(event) => onChange(event.target.value)}
      />
    </div>
  );
}

interface SelectProps extends ValueProps {
  options: [value: string, text: string][];
}

export function Select({ label, value, options, onChange }: SelectProps): ReactNode {
  return (
    <select aria-label={label} value={value} onChange={(event) => onChange(event.target.value)}>
      {options.map(([option, text]) => (
        <option key={option} value={option}>
          {text}
        </option>
      ))}
    </select>
  );
}
