"""Managing whole documents: uploads, drafts, details and removal. Start at documents.py."""
