"""The six verbs as functions, over the shipped models and lexicon."""

from idiomsmith.results import Findings, Rewrite
from idiomsmith.verbs import options, signatures

find = signatures.function(options.FindOptions, Findings)
explain = signatures.function(options.ExplainOptions, Findings)
simplify = signatures.function(options.SimplifyOptions, Rewrite)
idiomize = signatures.function(options.IdiomizeOptions, Rewrite)
fill = signatures.function(options.FillOptions, Rewrite)
metaphor = signatures.function(options.MetaphorOptions, Rewrite)
