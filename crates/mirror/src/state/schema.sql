-- Version 1 of a mirror's state. docs/mirror-state.md describes it, and every release must open it.

CREATE TABLE run (
    number INTEGER NOT NULL,
    job BLOB NOT NULL,
    is_finished INTEGER NOT NULL
) STRICT;

INSERT INTO run VALUES (0, x'', 1);

CREATE TABLE moved_starts (
    start INTEGER PRIMARY KEY,
    url TEXT NOT NULL,
    is_hand_over INTEGER NOT NULL
) STRICT;

CREATE TABLE visits (
    id INTEGER PRIMARY KEY,
    url TEXT NOT NULL UNIQUE,
    server TEXT NOT NULL,
    status TEXT NOT NULL,
    rank INTEGER NOT NULL,
    role TEXT NOT NULL,
    start INTEGER NOT NULL,
    parent INTEGER,
    depth INTEGER NOT NULL,
    steps INTEGER NOT NULL,
    is_requisite INTEGER NOT NULL,
    is_suspect INTEGER NOT NULL,
    ancestors BLOB NOT NULL,
    name TEXT,
    size INTEGER,
    modified TEXT,
    redirect TEXT
) STRICT;

CREATE INDEX pending ON visits (server, rank, id) WHERE status = 'pending';
CREATE INDEX held ON visits (id) WHERE status = 'held';

CREATE TABLE resources (
    id INTEGER PRIMARY KEY,
    url TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    path TEXT NOT NULL COLLATE NOCASE,
    wanted_path TEXT,
    parent TEXT,
    size INTEGER,
    written INTEGER,
    sha256 BLOB,
    source_sha256 BLOB,
    etag TEXT,
    modified TEXT,
    charset TEXT,
    listed_as TEXT,
    checked INTEGER NOT NULL,
    run INTEGER NOT NULL,
    is_fresh INTEGER NOT NULL
) STRICT;

CREATE INDEX paths ON resources (path);
