import { quoteWord } from '#shared/shell-words.ts';
import { OBSTACLE_NAMES } from '../evidence/obstacles.ts';
import { fullMounts } from '../evidence/panels.ts';
import type { Phrase } from '../evidence/service-readers.ts';
import type { Knowledge } from './knowledge.ts';

/** The words that fill the catalogue's templates. One that the seat has not seen is undefined. */
export type Blanks = Record<string, string | number | undefined>;

/** What a setting of zero is raised to, and by what factor any other is. */
const RAISED = { fromZero: 100, times: 8 };

const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

function lineWith({ notebook }: Knowledge, phrase: Phrase): string {
  return notebook.known('phrase').findLast(({ name }) => name === phrase)?.line ?? '';
}

function serviceBlanks(knowledge: Knowledge): Blanks {
  const { frame, suspects, origin, host } = knowledge;
  const [suspect, next] = suspects;
  const named = (pattern: RegExp): string | undefined => frame.services.find(({ name }) => pattern.test(name))?.name;
  // The panels tell the copies of a service apart by their datacenter, which is no part of the unit's name.
  const unitOf = (name: string | undefined): string | undefined => name?.replace(/-dc\w+$/, '');
  const refusal = lineWith(knowledge, 'refused');
  return {
    suspect: unitOf(suspect?.name),
    atSuspect: suspect && (suspect.host === host ? '' : `ssh ${suspect.host} `),
    next: unitOf(next?.name),
    atNext: next && (next.host === host ? '' : `ssh ${next.host} `),
    origin: origin?.name ?? frame.services.find(({ name }) => refusal.includes(`"${name} `))?.name,
    nginx: named(/^nginx$/),
    backend: frame.services.find(({ name }) => name === 'nginx')?.needs[0],
    postgres: named(/^postgres$/),
    cron: named(/^cron$/),
    sshd: named(/^sshd$/),
    patroni: named(/^patroni/),
    datanode: named(/^datanode/),
    consumer: frame.services.find(({ gauges }) => gauges.some(({ name }) => name === 'Queue depth'))?.name,
  };
}

function hostBlanks(knowledge: Knowledge): Blanks {
  const { notebook, frame, atPage } = knowledge;
  const script = notebook.known('unrunnable').at(-1)?.script;
  const isCopy = (path: string): boolean => path !== script && baseName(path) === baseName(script ?? '');
  const [lockedFile] = /\/[\w./-]+/.exec(lineWith(knowledge, 'locked')) ?? [];
  return {
    fullMount: fullMounts(frame)[0]?.path,
    fullHost: (fullMounts(frame)[0] ?? fullMounts(atPage)[0])?.host,
    bigFile: knowledge.bigFile && quoteWord(knowledge.bigFile.path),
    hog: knowledge.hog?.pid,
    previousRelease: notebook.known('release').sort((a, b) => b.time - a.time)[0]?.previous,
    script,
    scriptName: script && baseName(script),
    scriptCopy: notebook.known('file').findLast(({ path }) => isCopy(path))?.path,
    lockedFile,
    lockHolder: notebook.fresh('holder').at(-1)?.pid,
  };
}

/** Each obstacle that has been seen, with what it is about. One that is about nothing fills its blank with nothing. */
function obstacleBlanks({ notebook, frame, atPage, host, isAsked }: Knowledge): Blanks {
  const known = notebook.known('obstacle');
  const seen = Object.fromEntries(
    OBSTACLE_NAMES.map((name) => [name, known.findLast((each) => each.name === name)?.subject]),
  );
  const isService = (name: string | undefined): boolean => frame.services.some((service) => service.name === name);
  const intruder = notebook.known('listener').findLast(({ port }) => `${port}` === seen.portTaken)?.program;
  const largest = notebook.known('largestUnit').at(-1)?.unit;
  const holder = notebook.known('holder').findLast(({ isDeleted }) => isDeleted)?.program;
  return {
    ...seen,
    intruder: isService(intruder) ? undefined : intruder || undefined,
    largestUnit: isService(largest) ? undefined : largest,
    deletedHolder: isService(holder) ? holder : undefined,
    calmHost: !isAsked && atPage.services.every(({ status }) => status === 'healthy') ? host : undefined,
  };
}

function webBlanks({ notebook, frame }: Knowledge): Blanks {
  const proxy = notebook.known('proxyPass').findLast(({ file }) => file !== '');
  const backends = frame.services.find(({ name }) => name === 'nginx')?.needs ?? [];
  const backendPort = notebook.known('listener').findLast(({ program }) => backends.includes(program))?.port;
  return { proxyFile: proxy?.file, proxyPort: proxy?.port, backendPort };
}

function answerBlanks({ notebook, isAsked }: Knowledge): Blanks {
  const guessers = notebook.known('guesser').sort((a, b) => b.count - a.count);
  const times = notebook.known('serverError').map(({ time }) => time);
  times.sort();
  return {
    question: isAsked ? 'the question' : undefined,
    topGuesser: guessers[0]?.address,
    otherGuesser: guessers[1]?.address,
    firstError: times[0],
    lastError: times.at(-1),
  };
}

function controlBlanks({ notebook, suspects: [suspect] }: Knowledge): Blanks {
  const health = notebook.known('health').findLast(({ service }) => service === suspect?.name);
  const controls = notebook.known('control').filter(({ port }) => port === health?.port);
  const settings = notebook
    .known('setting')
    .filter(({ service, value }) => service === suspect?.name && /^\d+$/.test(value));
  const words = `${health?.detail} ${notebook.known('phrase').map(({ line }) => line)}`;
  const isMentioned = (name: string): boolean =>
    name.split('_').some((part) => part.length > 3 && words.includes(part));
  const setting = settings.findLast(({ name }) => isMentioned(name)) ?? settings.findLast(({ value }) => value === '0');
  return {
    port: health?.port,
    control: controls[0]?.path,
    otherControl: controls[1]?.path,
    setting: setting?.name,
    raised: setting && (Number(setting.value) * RAISED.times || RAISED.fromZero),
  };
}

/** The other address of a cable between two routers, whose network has room for just those two. */
const peerOf = (address: string): string =>
  address.replace(/\d+$/, (last) => `${Number(last) + (Number(last) % 2 === 1 ? 1 : -1)}`);

function networkBlanks({ notebook, frame }: Knowledge): Blanks {
  const link = frame.links.find(({ status }) => status === 'down');
  const routes = notebook.known('route').filter(({ host }) => host === link?.from);
  const isUsed = (device: string): boolean => routes.some((route) => route.via !== '' && route.device === device);
  const spare = routes.find(({ source, isDown, device }) => source !== '' && !isDown && !isUsed(device));
  const local = routes.find(({ network, via }) => via !== '' && !network.includes('/'));
  return {
    router: link?.from,
    farRouter: link?.to,
    downDevice: link?.device,
    lostNetwork: routes.find(({ via, isDown }) => via !== '' && isDown)?.network,
    homeNetwork: local?.network.replace(/\d+\.\d+$/, '0.0/16'),
    spareAddress: spare?.source,
    sparePeer: spare && peerOf(spare.source),
  };
}

export function blanksOf(knowledge: Knowledge): Blanks {
  const groups = [serviceBlanks, hostBlanks, obstacleBlanks, webBlanks, answerBlanks, controlBlanks, networkBlanks];
  return Object.assign({}, ...groups.map((group) => group(knowledge)));
}

const BLANK = /\{(\w+)\}/g;

export const blanksIn = (text: string): string[] => [...text.matchAll(BLANK)].map(([, name = '']) => name);

export const filled = (text: string, blanks: Blanks): string => text.replace(BLANK, (_, name) => `${blanks[name]}`);
