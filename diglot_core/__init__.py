"""What the indexer and the portal share, in layers. docs/architecture.md has the map."""
