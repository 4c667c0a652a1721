"""Russian, by pymorphy3 and razdel. Start at language.py."""
