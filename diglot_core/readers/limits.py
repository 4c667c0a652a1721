"""Limits on the size of input. Each is well above real use."""

MEGABYTE = 1 << 20

STREAMED_BYTES = 8192 * MEGABYTE
"""A file of pairs, or all the files of an archive, once unpacked."""
WHOLE_BYTES = 512 * MEGABYTE
"""What has to be held in memory: a raw text, a book, a workbook, an archive inside another."""
MARKUP_BYTES = 64 * MEGABYTE
"""A web page, Markdown or subtitles, whose parsers need many times the size of the file."""
PDF_PAGES = 20_000
LINE_CHARACTERS = 10_000_000
SIDE_CHARACTERS = 100_000
ARCHIVE_MEMBERS = 100_000
SHEET_CELLS = 50_000_000
DICTIONARY_ENTRIES = 1_000_000
NESTING = 4
"""Archives and manifests inside each other."""
