"""Pictures of where a test is done. They show what such parts usually look like, and no one car."""
