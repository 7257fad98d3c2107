"""Files as people bring them: readers that yield a document's prose with its offsets, or a corpus's lines and rows."""
