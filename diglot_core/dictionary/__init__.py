"""From the links of single pairs to the translations of a headword."""
