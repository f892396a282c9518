import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { EndpointsDraft } from '#shared/endpoints.ts';
import { TEAM_SEATS } from '#shared/team.ts';
import { useLoaded } from '../app/api.ts';
import { IconButton } from '../components/button.tsx';
import { Field, InputField, Select } from '../components/fields.tsx';
import { loadCatalogue } from '../drills/catalogue.ts';
import { modelListOf } from './endpoint-fields.tsx';

export interface PartProps {
  draft: EndpointsDraft;
  onChange(changes: Partial<EndpointsDraft>): void;
}

export function ModelChoices({ draft: { main, roleModels, drillModels }, onChange }: PartProps): ReactNode {
  const drills = useLoaded(loadCatalogue).value?.drills ?? [];
  const input = { type: 'text', spellCheck: false, list: modelListOf('main'), placeholder: main.model ?? '' };
  const others = drills.filter(({ id }) => !Object.hasOwn(drillModels, id));
  const setForDrill = (drill: string, model: string): void =>
    onChange({ drillModels: { ...drillModels, [drill]: model } });

  function drop(drill: string): void {
    const { [drill]: _, ...rest } = drillModels;
    onChange({ drillModels: rest });
  }

  return (
    <>
      <p className="muted">A seat’s model comes before a drill’s, and both come before the usual one.</p>
      <div className="field-triples">
        {TEAM_SEATS.map((seat) => (
          <InputField
            key={seat}
            {...input}
            label={`For ${seat}`}
            value={roleModels[seat] ?? ''}
            onChange={(event) => onChange({ roleModels: { ...roleModels, [seat]: event.target.value } })}
          />
        ))}
      </div>
      {Object.entries(drillModels).map(([drill, model]) => {
        const title = `“${drills.find(({ id }) => id === drill)?.title ?? drill}”`;
        return (
          <Field key={drill} label={`For ${title}`}>
            {(control) => (
              <div className="row">
                <input
                  {...control}
                  {...input}
                  className="grow"
                  value={model}
                  onChange={(event) => setForDrill(drill, event.target.value)}
                />
                <IconButton icon={X} label={`Remove the choice for ${title}`} onClick={() => drop(drill)} />
              </div>
            )}
          </Field>
        );
      })}
      <Select
        label="Add a drill"
        value=""
        options={[['', 'Add a drill…'], ...others.map(({ id, title }): [string, string] => [id, title])]}
        onChange={(drill) => setForDrill(drill, '')}
      />
    </>
  );
}
