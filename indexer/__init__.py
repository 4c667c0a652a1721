"""The offline half: reads files, pairs sentences, links words and trains the models."""
