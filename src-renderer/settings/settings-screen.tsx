import './settings.css';
import { type ReactNode, useState } from 'react';
import { Settings } from '#shared/api.ts';
import { capitalise } from '#shared/capitalise.ts';
import { reportError } from '../app/notices.ts';
import { changeSettings, useSettings } from '../app/settings.ts';
import { Field, InputField } from '../components/fields.tsx';
import { BackupButton } from './backup-button.tsx';
import { EndpointsCard } from './endpoints-card.tsx';
import { ServerCard } from './server-card.tsx';

const { playerName: NAME, theme: THEME, fontSize: FONT_SIZE } = Settings.shape;

function save(change: Partial<Settings>): void {
  changeSettings(change).catch(reportError);
}

export function PlayerName({ help }: { help: string }): ReactNode {
  const stored = useSettings((settings) => settings.playerName);
  const [name, setName] = useState(stored);
  const blank = name.trim() === '';

  function onChange(playerName: string): void {
    setName(playerName);
    if (playerName.trim() !== '') save({ playerName });
  }

  return (
    <InputField
      label="Player name"
      help={blank ? `A name cannot be blank, so it is still “${stored}”.` : help}
      type="text"
      maxLength={NAME.maxLength ?? undefined}
      aria-invalid={blank}
      value={name}
      onChange={(event) => onChange(event.target.value)}
    />
  );
}

function Theme(): ReactNode {
  const chosen = useSettings((settings) => settings.theme);
  return (
    <fieldset className="choices themes">
      <legend>Theme</legend>
      {THEME.options.map((theme) => (
        <label key={theme}>
          <input type="radio" name="theme" checked={theme === chosen} onChange={() => save({ theme })} />
          {capitalise(theme)}
        </label>
      ))}
    </fieldset>
  );
}

function FontSize(): ReactNode {
  const fontSize = useSettings((settings) => settings.fontSize);
  return (
    <Field label="Font size" help="For the terminal and its editors. A narrow window draws them a little smaller.">
      {(control) => (
        <>
          <div className="row">
            <input
              {...control}
              className="grow"
              type="range"
              min={FONT_SIZE.minValue ?? undefined}
              max={FONT_SIZE.maxValue ?? undefined}
              value={fontSize}
              onChange={(event) => save({ fontSize: event.target.valueAsNumber })}
            />
            <span>{fontSize} px</span>
          </div>
          <pre className="font-sample" aria-hidden>
            <b className="good">user@sre-lab</b>:<b className="accent">~</b>$ df -h /var/log
          </pre>
        </>
      )}
    </Field>
  );
}

function ScreenReader(): ReactNode {
  const isOn = useSettings((settings) => settings.screenReader);
  return (
    <label className="row">
      <input type="checkbox" checked={isOn} onChange={(event) => save({ screenReader: event.target.checked })} />
      Screen-reader mode: the terminal announces its output, and can be read row by row
    </label>
  );
}

export function SettingsScreen(): ReactNode {
  const dataFolder = useSettings((settings) => settings.dataFolder);
  return (
    <div className="page settings">
      <header className="row page-header">
        <h1>Settings</h1>
        <p className="muted">Changes are saved as you make them, except to the endpoint.</p>
      </header>
      <div className="card">
        <PlayerName help="Recorded with each episode, and shown in exports." />
      </div>
      <div className="card stack">
        <Theme />
        <FontSize />
        <ScreenReader />
      </div>
      <EndpointsCard />
      <ServerCard />
      <div className="card stack">
        <Field
          label="Data folder"
          help="Your history lives here, and the command line shares it. To use another folder, set BROWNOUT_HOME before you start Brownout."
        >
          {(control) => <input {...control} className="path" type="text" readOnly value={dataFolder} />}
        </Field>
        <BackupButton />
      </div>
    </div>
  );
}
