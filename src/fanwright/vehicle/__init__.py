"""Controller and circuit joined: a settled state, a replay over time, and the engine's heat."""
