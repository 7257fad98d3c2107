- id: idiomsmith
  name: idiomsmith
  description: Report idioms in text, Markdown, HTML and subtitle files.
  entry: idiomsmith check
  language: python
  files: (?i)\.(txt|text|md|markdown|mdown|mkd|html|htm|xhtml|srt|vtt)$
  require_serial: true # each process would load the models again
