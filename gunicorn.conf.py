"""gunicorn reads this when it is started in the checkout, as `gunicorn app:app`."""

worker_class = "portal.load.worker.Worker"
