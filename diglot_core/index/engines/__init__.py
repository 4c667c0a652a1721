"""Two search engines behind one interface."""
