"""The tables as they are now. Each change needs a migration in migrations/versions."""

from sqlalchemy import Boolean, Column, DateTime, Index, LargeBinary, MetaData, Table

from diglot_core.store.column_types import INTEGER, TEXT, varchar

tables = MetaData()

settings = Table(
    "settings",
    tables,
    Column("name", varchar(40), primary_key=True),
    Column("value", TEXT, nullable=False),
)

# One import of a document's files. Its pairs are visible once a document points to it.
imports = Table(
    "imports",
    tables,
    Column("id", INTEGER, primary_key=True),
    # Or, for an import that belongs to no document, what holds it. See store/unpublished.py.
    Column("document_id", varchar(20), nullable=False, index=True),
    Column("content_hash", varchar(32), nullable=False, index=True),
    Column("model", TEXT, nullable=False),
    Column("pairs", INTEGER, nullable=False),
    Column("unpaired", INTEGER, nullable=False),
    # How many sentences or rows of each side the staged pairs account for.
    Column("left_done", INTEGER, nullable=False),
    Column("right_done", INTEGER, nullable=False),
    Column("is_open", Boolean, nullable=False),
    sqlite_autoincrement=True,
)

documents = Table(
    "documents",
    tables,
    Column("id", varchar(20), primary_key=True),
    Column("import_id", INTEGER, nullable=False, unique=True),
    Column("title", TEXT, nullable=False),
    Column("author", TEXT, nullable=False),
    Column("translator", TEXT, nullable=False),
    Column("year", INTEGER),
    Column("genre", TEXT, nullable=False),
    Column("original", TEXT, nullable=False),
    Column("licence", TEXT, nullable=False, server_default=""),
    Column("access", TEXT, nullable=False, server_default=""),
)

# Identifies a document that is replaced, or removed and added again. Rows outlive documents.
identities = Table(
    "identities",
    tables,
    Column("document_id", varchar(20), primary_key=True),
    Column("title", TEXT, nullable=False),
    Column("content_hash", varchar(32), nullable=False),
    # A hash of the path of its file.
    Column("origin", varchar(20), nullable=False),
)

# Who added, described, replaced, removed or recovered a document. See store/document_history.py.
document_events = Table(
    "document_events",
    tables,
    Column("id", INTEGER, primary_key=True),
    Column("time", DateTime, nullable=False),
    Column("author", varchar(40), nullable=False),
    Column("document_id", varchar(20), nullable=False, index=True),
    Column("action", varchar(20), nullable=False),
    Column("title", TEXT, nullable=False),
    Column("changes", TEXT, nullable=False),
)

# Drafts, and removed documents that can be brought back. See store/unpublished.py.
unpublished = Table(
    "unpublished",
    tables,
    Column("import_id", INTEGER, primary_key=True, autoincrement=False),
    Column("time", DateTime, nullable=False),
    Column("author", varchar(40), nullable=False),
    Column("document_id", varchar(20), nullable=False),
    Column("title", TEXT, nullable=False),
    Column("doubtful", INTEGER, nullable=False),
    Column("contents", TEXT, nullable=False),
)

# Edits of a draft's sentences. They move to `edits` when the draft is published.
corrections = Table(
    "corrections",
    tables,
    Column("id", INTEGER, primary_key=True),
    Column("import_id", INTEGER, nullable=False, index=True),
    Column("time", DateTime, nullable=False),
    Column("author", varchar(40), nullable=False),
    Column("change", TEXT, nullable=False),
)

# Texts on their way in from a browser, which are also the worker's queue. See store/uploads.py.
uploads = Table(
    "uploads",
    tables,
    Column("id", varchar(20), primary_key=True),
    Column("created", DateTime, nullable=False),
    Column("state", varchar(20), nullable=False, index=True),
    Column("contents", TEXT, nullable=False),
)

# Their files, in the store so that a worker on any machine can read them.
upload_chunks = Table(
    "upload_chunks",
    tables,
    Column("upload_id", varchar(20), primary_key=True),
    Column("file", INTEGER, primary_key=True),
    Column("number", INTEGER, primary_key=True),
    Column("content", LargeBinary, nullable=False),
)

pairs = Table(
    "pairs",
    tables,
    Column("import_id", INTEGER, primary_key=True),
    Column("position", INTEGER, primary_key=True),
    Column("id", varchar(20), nullable=False, index=True),
    Column("text_hash", varchar(20), nullable=False),
    Column("packed", LargeBinary, nullable=False),
    Index("ix_pairs_twins", "text_hash", "import_id", "id"),
)

# For context lookup: the folded lemmas that the general vocabulary lacks.
word_vectors = Table(
    "word_vectors",
    tables,
    Column("word", TEXT, primary_key=True),
    Column("vector", LargeBinary, nullable=False),
    sqlite_with_rowid=False,
)

# The imports that have been searched for a shared original. See store/shared_originals.py.
sampled_imports = Table(
    "sampled_imports",
    tables,
    Column("import_id", INTEGER, primary_key=True, autoincrement=False),
    Column("translator", TEXT, nullable=False),
    # About how long each side's text is.
    Column("shingles0", INTEGER, nullable=False),
    Column("shingles1", INTEGER, nullable=False),
)

text_samples = Table(
    "text_samples",
    tables,
    Column("hash", INTEGER, primary_key=True),
    Column("import_id", INTEGER, primary_key=True),
    sqlite_with_rowid=False,
)

# Two imports that share an original have a row each.
shared_originals = Table(
    "shared_originals",
    tables,
    Column("import_id", INTEGER, primary_key=True),
    Column("other_import_id", INTEGER, primary_key=True),
    Column("side", INTEGER, nullable=False),
    Column("share", INTEGER, nullable=False),
    Column("length", INTEGER, nullable=False),
    Column("start", INTEGER, nullable=False),
    Column("places", LargeBinary, nullable=False),
)

# The change log: the pairs that have to be indexed again, in order.
changes = Table(
    "changes",
    tables,
    Column("id", INTEGER, primary_key=True),
    Column("pair_id", varchar(20), nullable=False),
    sqlite_autoincrement=True,
)

accounts = Table(
    "accounts",
    tables,
    Column("name", varchar(40), primary_key=True),
    Column("role", varchar(20), nullable=False),
    Column("password_hash", TEXT, nullable=False),
    Column("stamp", varchar(32), nullable=False, unique=True),
    Column("token_hash", varchar(64)),
)

# In a library's own store: the accounts' roles in each corpus. See store/memberships.py.
memberships = Table(
    "memberships",
    tables,
    Column("corpus", varchar(20), primary_key=True),
    Column("name", varchar(40), primary_key=True),
    Column("role", varchar(20), nullable=False),
    # If set, the role is not in force until the account signs in with this password.
    Column("password_hash", TEXT),
)

# All of editors' work. Rows are never changed or deleted. See store/edits/log.py.
edits = Table(
    "edits",
    tables,
    Column("id", INTEGER, primary_key=True, autoincrement=False),
    Column("time", DateTime, nullable=False),
    Column("author", varchar(40), nullable=False),
    Column("kind", varchar(20), nullable=False, index=True),
    Column("topic", TEXT, nullable=False),
    Column("subject", TEXT, nullable=False),
    Column("value", TEXT),
    Column("undoes", INTEGER),
    Index("ix_edits_thing", "topic", "subject"),
)

# Finds edits by the pairs that they are about: each id and text, from before the edit and after.
edited_pairs = Table(
    "edited_pairs",
    tables,
    Column("edit_id", INTEGER, primary_key=True),
    Column("pair_id", varchar(20), primary_key=True, index=True),
    Column("text_hash", varchar(20), primary_key=True, index=True),
)

# The edited pairs that the worker, or `diglot update`, has yet to link.
pending = Table("pending", tables, Column("pair_id", varchar(20), primary_key=True))

# How often each headword was looked up, to order the scoring queue.
lookups = Table(
    "lookups",
    tables,
    Column("topic", TEXT, primary_key=True),
    Column("times", INTEGER, nullable=False),
)

lists = Table(
    "lists",
    tables,
    Column("kind", varchar(20), primary_key=True),
    Column("name", varchar(40), primary_key=True),
    Column("version", varchar(40), nullable=False),
    Column("packed", LargeBinary, nullable=False),
)

# Rate limits: how often something was tried, until a time in seconds since 1970.
attempts = Table(
    "attempts",
    tables,
    Column("key", varchar(20), primary_key=True),
    Column("times", INTEGER, nullable=False),
    Column("expires", INTEGER, nullable=False, index=True),
)

# In a shared store, the corpus's trained model, if it has one. See store/trained_model.py.
models = Table(
    "models",
    tables,
    Column("digest", varchar(20), primary_key=True),
    Column("content", LargeBinary, nullable=False),
)

published_imports = documents.join(imports, documents.c.import_id == imports.c.id)
published_pairs = pairs.join(documents, documents.c.import_id == pairs.c.import_id)
