"""Makes everything under `resources/`, and evaluates it. The window needs none of this."""
