"""From a description's file to its system: TOML, `extends`, and a reader for each table."""
