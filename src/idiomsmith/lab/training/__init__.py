"""The trainer: difficulty, schedules, replay, the loop, checkpoints and export."""
