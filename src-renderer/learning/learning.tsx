import './learning.css';
import { LayoutGrid } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { DrillListing } from '#shared/api.ts';
import type { Learning as Course } from '#shared/learning.ts';
import { call, useLoaded } from '../app/api.ts';
import { navigate } from '../app/navigation.ts';
import { Button } from '../components/button.tsx';
import { NotLoaded } from '../components/empty-state.tsx';
import { loadCatalogue } from '../drills/catalogue.ts';
import { StartDialog } from '../drills/start-dialog.tsx';
import { PathCard } from './path-card.tsx';
import { SkillMap } from './skill-map.tsx';

async function load(): Promise<Course & { drills: Map<string, DrillListing> }> {
  const [course, { drills }] = await Promise.all([call('drills.learning', {}), loadCatalogue()]);
  return { ...course, drills: new Map(drills.map((drill) => [drill.id, drill])) };
}

export function Learning(): ReactNode {
  const loaded = useLoaded(load);
  const [opened, setOpened] = useState<DrillListing>();
  const course = loaded.value;
  return (
    <div className="page">
      <header className="row page-header">
        <h1>Learning paths</h1>
        <p className="muted grow">Take them in order, or begin where it gets new. Nothing is locked.</p>
        <Button icon={LayoutGrid} onClick={() => navigate({ screen: 'drills' })}>
          All drills
        </Button>
      </header>
      {course ? (
        <div className="learning">
          <ol className="learning-paths" aria-label="Paths">
            {course.paths.map(({ title, about, drills }) => (
              <PathCard
                key={title}
                title={title}
                about={about}
                drills={drills.flatMap((id) => course.drills.get(id) ?? [])}
                onOpen={setOpened}
              />
            ))}
          </ol>
          <SkillMap skills={course.skills} onPractise={(id) => setOpened(course.drills.get(id))} />
        </div>
      ) : (
        <NotLoaded what="the paths" loaded={loaded} />
      )}
      {opened && <StartDialog drill={opened} onClose={() => setOpened(undefined)} />}
    </div>
  );
}
