"""The six verbs: their options, the features that they weigh, and the edits that they propose."""
