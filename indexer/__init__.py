"""The offline half of Diglot: reads files, pairs sentences, links words and trains the models.

Start at `pipeline/pipeline.py`.
"""
