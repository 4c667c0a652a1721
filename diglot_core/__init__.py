"""What the indexer and the portal share: data types, languages, store, engines and lookup."""
