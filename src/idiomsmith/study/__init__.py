"""Study material from a text: a sheet to print, a glossary and an Anki deck."""
