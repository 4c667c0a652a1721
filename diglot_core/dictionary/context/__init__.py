"""The sense that fits a sentence, judged from stored word vectors, with no model."""
