"""Words linked across a pair."""
