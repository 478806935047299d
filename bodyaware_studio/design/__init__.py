"""From a request to a result. The window, the command line and the Python API all come through here."""
