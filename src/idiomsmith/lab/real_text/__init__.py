"""The loop that teaches the tool from running text: sheets to label, and scores against the labels."""
