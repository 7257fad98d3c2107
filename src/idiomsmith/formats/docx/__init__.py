"""Word documents: their prose as lines of text, and edits of those lines as tracked changes."""
