"""What an upholsterer cuts for a padded chair: its foam, and its covers as flat patterns on a roll of fabric."""
