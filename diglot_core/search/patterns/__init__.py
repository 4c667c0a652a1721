"""What a query looks for on one side of a pair: a phrase, or a row of tests on tokens."""
