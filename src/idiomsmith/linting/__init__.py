"""What `check`, `fix` and the language server share: findings with their fixes, baselines and reports."""
