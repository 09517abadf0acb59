"""The two dialects: tokens, editor, lister, syntax tree, parser and program image."""
