"""The app: routes and pages. The routes are private to its own page."""
