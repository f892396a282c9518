/** Migration n brings a database to version n + 1. Add to the end, and never edit one that has shipped. */
export const MIGRATIONS: readonly string[] = [
  `
  CREATE TABLE episodes (
    number       INTEGER PRIMARY KEY,
    id           TEXT NOT NULL UNIQUE,
    drill        TEXT NOT NULL,
    title        TEXT NOT NULL,
    fleet        TEXT NOT NULL,
    level        INTEGER NOT NULL,
    faults       TEXT NOT NULL,
    surprise     INTEGER NOT NULL,
    seed         INTEGER NOT NULL,
    mode         TEXT NOT NULL,
    attended     INTEGER NOT NULL,
    alone        INTEGER NOT NULL,
    player       TEXT NOT NULL,
    started_at   TEXT NOT NULL,
    origin       TEXT NOT NULL,
    profile      TEXT NOT NULL,
    imported     INTEGER NOT NULL DEFAULT 0,
    bundled_at   TEXT NOT NULL DEFAULT '',
    verification TEXT,
    finding      TEXT NOT NULL DEFAULT '',
    mark         INTEGER,
    writer       TEXT,
    diverged_at  INTEGER,
    outcome      TEXT,
    end_reason   TEXT,
    score        INTEGER,
    events       INTEGER NOT NULL DEFAULT 0,
    steps        INTEGER NOT NULL DEFAULT 0,
    simulated_ms REAL NOT NULL DEFAULT 0
  ) STRICT;
  CREATE INDEX episodes_by_outcome ON episodes (outcome);
  CREATE INDEX episodes_by_player ON episodes (attended, player);
  CREATE INDEX episodes_played ON episodes (alone, imported, drill, outcome, score, surprise);

  -- Apart from episodes, so that lists and searches read only short rows.
  CREATE TABLE setups (
    episode        INTEGER PRIMARY KEY REFERENCES episodes ON DELETE CASCADE,
    drill_text     TEXT NOT NULL,
    engine_version INTEGER NOT NULL,
    root           INTEGER NOT NULL,
    lineup         TEXT NOT NULL,
    briefing       TEXT NOT NULL
  ) STRICT;

  CREATE TABLE events (
    episode  INTEGER NOT NULL REFERENCES episodes ON DELETE CASCADE,
    position INTEGER NOT NULL,
    data     ANY NOT NULL,
    PRIMARY KEY (episode, position)
  ) STRICT;
  CREATE TRIGGER events_are_append_only BEFORE UPDATE ON events
  BEGIN SELECT RAISE(ABORT, 'events are append-only'); END;

  -- The messages and tools of an episode's prompts, each once. A call lists their positions.
  CREATE TABLE prompt_parts (
    episode  INTEGER NOT NULL REFERENCES episodes ON DELETE CASCADE,
    kind     TEXT NOT NULL,
    digest   BLOB NOT NULL,
    position INTEGER NOT NULL,
    data     TEXT NOT NULL,
    PRIMARY KEY (episode, kind, digest)
  ) STRICT;

  CREATE TABLE calls (
    number  INTEGER PRIMARY KEY,
    episode INTEGER NOT NULL REFERENCES episodes ON DELETE CASCADE,
    data    TEXT NOT NULL
  ) STRICT;
  CREATE INDEX calls_by_episode ON calls (episode);

  CREATE TABLE postmortems (
    episode INTEGER PRIMARY KEY REFERENCES episodes ON DELETE CASCADE,
    impact  TEXT NOT NULL,
    factors TEXT NOT NULL,
    actions TEXT NOT NULL
  ) STRICT;

  CREATE TABLE annotations (
    episode INTEGER PRIMARY KEY REFERENCES episodes ON DELETE CASCADE,
    notes   TEXT NOT NULL,
    comment TEXT NOT NULL
  ) STRICT;

  CREATE TABLE matches (
    number     INTEGER PRIMARY KEY,
    id         TEXT NOT NULL UNIQUE,
    started_at TEXT NOT NULL,
    a          TEXT NOT NULL REFERENCES episodes (id) ON DELETE CASCADE,
    b          TEXT NOT NULL REFERENCES episodes (id) ON DELETE CASCADE,
    a_stored   INTEGER NOT NULL,
    b_stored   INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX matches_by_a ON matches (a);
  CREATE INDEX matches_by_b ON matches (b);

  CREATE TABLE evaluations (
    number         INTEGER PRIMARY KEY,
    plan           TEXT NOT NULL,
    engine_version INTEGER NOT NULL,
    ranked         INTEGER NOT NULL,
    finished       INTEGER NOT NULL DEFAULT 0
  ) STRICT;

  CREATE TABLE results (
    evaluation INTEGER NOT NULL REFERENCES evaluations ON DELETE CASCADE,
    agent      TEXT NOT NULL,
    drill      TEXT NOT NULL,
    seed       INTEGER NOT NULL,
    repeat     INTEGER NOT NULL,
    fleet      TEXT NOT NULL,
    level      INTEGER NOT NULL,
    episode    TEXT NOT NULL,
    outcome    TEXT NOT NULL,
    score      INTEGER,
    steps      INTEGER NOT NULL,
    harm       REAL NOT NULL,
    PRIMARY KEY (evaluation, agent, drill, seed, repeat)
  ) STRICT;

  CREATE TABLE settings (name TEXT PRIMARY KEY, value ANY NOT NULL) STRICT;
  INSERT INTO settings VALUES ('profile', lower(hex(randomblob(8))));
  `,
  // How many steps a person typed. Null unless they were only there to watch agents.
  'ALTER TABLE episodes ADD COLUMN helped_steps INTEGER',
  // `carried` says that it came in a bundle, and was not simulated here.
  `CREATE TABLE what_ifs (
    episode INTEGER PRIMARY KEY REFERENCES episodes ON DELETE CASCADE,
    carried INTEGER NOT NULL,
    data    TEXT NOT NULL
  ) STRICT`,
  // Lists are split by source, and must not read every row to learn it.
  `
  ALTER TABLE episodes ADD COLUMN evaluated INTEGER NOT NULL DEFAULT 0;
  UPDATE episodes SET evaluated = 1 WHERE id IN (SELECT episode FROM results);
  CREATE TRIGGER results_mark_episodes AFTER INSERT ON results
  BEGIN UPDATE episodes SET evaluated = 1 WHERE id = NEW.episode; END;
  CREATE INDEX episodes_by_source ON episodes (evaluated, origin ->> '$.protocol');
  CREATE INDEX episodes_forked ON episodes (origin ->> '$.fork.parent') WHERE origin ->> '$.fork.parent' NOT NULL;
  `,
];
