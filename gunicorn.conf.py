"""gunicorn reads this when it is started in the checkout, as `gunicorn app:app`."""

worker_class = "portal.load.worker.Worker"
raw_env = ["PYPINYIN_NO_PHRASES=1"]  # Diglot keeps its own, smaller table of them
