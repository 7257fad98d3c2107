- id: idiomsmith
  name: idiomsmith
  description: Report idioms in documents and subtitles.
  entry: idiomsmith check
  language: python
  files: (?i)\.(txt|text|md|markdown|mdown|mkd|mdx|rst|rest|adoc|asciidoc|html|htm|xhtml|srt|vtt|docx|po|pot|xlf|xliff)$
  exclude: (?i)(^|/)([^/]*(requirements|constraints)[^/]*|requirements/[^/]*|CMakeLists|robots)\.txt$
  require_serial: true # each process would load the models again
