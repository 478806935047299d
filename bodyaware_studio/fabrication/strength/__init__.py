"""Whether a chair holds: a frame analysis of its members and joints."""
